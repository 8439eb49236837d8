# Set GOSSAN_TOKEN and POSTGRES_PASSWORD (letters and digits), then: docker compose up --build
name: gossan

x-gossan: &gossan
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  restart: unless-stopped
  volumes: ["data:/data"]
  networks: [inside]

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

services:
  service:
    <<: *gossan
    command: >-
      gossan serve --host 0.0.0.0 --port 8000 --home /data/service
      --allow-hosts ${GOSSAN_HOSTS:-localhost}
      --scheduler tcp://scheduler:8786 --store http://mlflow:5000
    environment:
      GOSSAN_TOKEN: ${GOSSAN_TOKEN:?Set GOSSAN_TOKEN to a long random text}
      GOSSAN_DATABASE: postgresql://gossan:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}@postgres:5432/gossan
    networks: [inside, outside]
    ports: ["${GOSSAN_LISTEN:-127.0.0.1:8000}:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      mlflow: {condition: service_healthy}
      scheduler: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/api/health')"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: gossan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gossan]

  mlflow:
    <<: *gossan
    command: >-
      mlflow server --host 0.0.0.0 --port 5000 --workers 1 --allowed-hosts mlflow:5000,127.0.0.1:5000
      --artifacts-destination /data/artifacts
    environment:
      MLFLOW_BACKEND_STORE_URI: postgresql+psycopg://gossan:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}@postgres:5432/gossan
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
      MLFLOW_MODEL_CATALOG_URI: ""
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:5000/health')"]

  scheduler:
    <<: *gossan
    command: dask scheduler --host 0.0.0.0 --port 8786 --no-dashboard --dashboard-address 127.0.0.1:0
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786))"]

  worker:
    <<: *gossan
    # Each replica may use this share of the memory. Dask's default is one core's share.
    command: >-
      dask worker tcp://scheduler:8786 --nthreads 1 --memory-limit 0.4
      --no-dashboard --dashboard-address 127.0.0.1:8787
    deploy: {replicas: 2}
    depends_on:
      scheduler: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8787/health')"]

volumes:
  data:
  postgres:

# Dask and MLflow ask for no password, so only the service is on a network with a way out.
networks:
  inside: {internal: true}
  outside:
