from benchmarks import (
    contacts,
    desurvey,
    geostatistics,
    kriging,
    maps,
    mosaic,
    registry,
    rocks,
    variograms,
    wells,
)

for benchmark in (
    desurvey,
    mosaic,
    contacts,
    registry,
    kriging,
    maps,
    variograms,
    geostatistics,
    rocks,
    wells,
):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
