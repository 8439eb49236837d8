from benchmarks import (
    contacts,
    desurvey,
    geostatistics,
    kriging,
    mosaic,
    registry,
    rocks,
    variograms,
)

for benchmark in (desurvey, mosaic, contacts, registry, kriging, variograms, geostatistics, rocks):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
