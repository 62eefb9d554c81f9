# Put POSTGRES_PASSWORD and RUNNEL_SECRET_KEY in a file named .env, each from `openssl rand -hex 32`.
x-runnel: &runnel
  build: .
  init: true
  restart: unless-stopped
  # Longer than RUNNEL_SHUTDOWN_SECONDS, so that runs can finish.
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgresql://runnel:${POSTGRES_PASSWORD:?}@database/runnel
    RUNNEL_SECRET_KEY: ${RUNNEL_SECRET_KEY:?}
    RUNNEL_PUBLIC_URL: ${RUNNEL_PUBLIC_URL:-http://localhost:3000}
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  server:
    <<: *runnel
    ports:
      - 127.0.0.1:3000:3000

  worker:
    <<: *runnel
    command: worker

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: runnel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username runnel
      interval: 2s
      retries: 30

volumes:
  data:
  database:
