from benchmarks import (
    block_models,
    contacts,
    desurvey,
    geology,
    geostatistics,
    jobs,
    kriging,
    maps,
    mosaic,
    reading,
    registry,
    rocks,
    service,
    variograms,
    wells,
)

for benchmark in (
    desurvey,
    mosaic,
    block_models,
    contacts,
    reading,
    registry,
    kriging,
    maps,
    variograms,
    geology,
    geostatistics,
    rocks,
    wells,
    service,
    jobs,
):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
