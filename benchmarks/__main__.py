from benchmarks import contacts, desurvey, mosaic, registry

for benchmark in (desurvey, mosaic, contacts, registry):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
