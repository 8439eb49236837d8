"""Quick questions about files, models and results, answered in processes of their own.

A route passes a function of a `*_queries` module to a `QueryProcess`. The API process imports those
modules, so they import pandas, MLflow and the like only inside their functions.
"""
