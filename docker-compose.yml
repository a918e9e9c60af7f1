# The cluster shape. docs/operations.md shows how to make the .env file that it needs.
name: support-memory

x-service: &service
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  # Any other SUPPORT_MEMORY_* setting, and GROQ_API_KEY, can go in this file too.
  env_file:
    - path: .env
      required: false
  environment:
    SUPPORT_MEMORY_ADMIN_KEY: ${SUPPORT_MEMORY_ADMIN_KEY:?set it in .env}
    SUPPORT_MEMORY_DATABASE_URL: postgresql://memory:${POSTGRES_PASSWORD:?set it in .env}@postgres/memory
    SUPPORT_MEMORY_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    SUPPORT_MEMORY_QDRANT_URL: http://qdrant:6333
    SUPPORT_MEMORY_QDRANT_API_KEY: ${QDRANT_API_KEY:?set it in .env}
  volumes:
    - models:/models
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    qdrant: { condition: service_healthy }

services:
  api:
    <<: *service
    ports:
      - "${PUBLISH_ADDRESS:-127.0.0.1:8000}:8000"
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      # The first start downloads and converts the models.
      start_period: 10m

  worker:
    <<: *service
    command: ["worker"]
    healthcheck:
      test: ["CMD", "python", "-c", "import os, redis; redis.from_url(os.environ['SUPPORT_MEMORY_REDIS_URL']).ping()"]
      interval: 30s

  postgres:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: memory
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    # By default a failed statement's details, ticket text included, would go to the log.
    command: ["postgres", "-c", "log_error_verbosity=terse"]
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=memory"]
      interval: 5s

  # Holds only wake-up calls, so it needs no volume.
  redis:
    image: redis:7.4.5-bookworm
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    command: ["sh", "-c", 'exec redis-server --requirepass "$$REDISCLI_AUTH" --save "" --maxmemory-policy noeviction']
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s

  qdrant:
    image: qdrant/qdrant:v1.19.0
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY:?set it in .env}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes:
      - qdrant:/qdrant/storage
    healthcheck:
      # The image has no curl.
      test: ["CMD", "bash", "-c", ": > /dev/tcp/127.0.0.1/6333"]
      interval: 5s

volumes:
  models:
  postgres:
  qdrant:
