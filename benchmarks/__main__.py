from benchmarks import contacts, desurvey, mosaic

for benchmark in (desurvey, mosaic, contacts):
    print(f"\n{benchmark.__doc__}\n")
    benchmark.main()
