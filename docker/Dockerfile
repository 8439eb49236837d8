# Build from the top of the checkout: docker build -f docker/Dockerfile .
FROM python:3.14-slim-bookworm

# OpenMP for the boosters, and a software renderer for scene.png.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libegl1 libexpat1 libgl1-mesa-dri libgomp1 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
# hadolint ignore=DL3013
RUN pip install --no-cache-dir --constraint constraints.txt ".[postgres]" \
    && useradd --uid 10001 --create-home gossan \
    && install -d -o gossan /data

USER 10001
WORKDIR /data
ENV NUMBA_CACHE_DIR=/data/compiled MLFLOW_DISABLE_TELEMETRY=true
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/api/health')"]
CMD ["gossan", "serve", "--host", "0.0.0.0", "--home", "/data/service"]
