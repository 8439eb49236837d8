from benchmarks import contacts, desurvey, geostatistics, kriging, mosaic, registry, variograms

for benchmark in (desurvey, mosaic, contacts, registry, kriging, variograms, geostatistics):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
