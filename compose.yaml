# Devias on PostgreSQL. See docs/installing.md.

services:
  devias:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      database:
        condition: service_healthy
    environment:
      DEVIAS_DATABASE: postgres://devias:${DATABASE_PASSWORD:?choose one of letters and digits}@database/devias
      # A container does not know the address that players dial.
      DEVIAS_PUBLIC_HOST: ${PUBLIC_HOST:?the address that players dial}
      DEVIAS_MAX_PER_ADDRESS: ${MAX_PER_ADDRESS:-256}
      DEVIAS_TIMEZONE: ${TIMEZONE:-UTC}
      DEVIAS_WEB_URL: ${WEB_URL:-http://127.0.0.1:8080}
      # The site is published on the host's 127.0.0.1 alone, so whoever comes from elsewhere comes through a proxy.
      DEVIAS_WEB_PROXY: ${WEB_PROXY:-yes}
    ports:
      - 44405:44405
      - 44406:44406
      - 55901:55901
      - 55980:55980
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8081:8081
    volumes:
      - home:/var/lib/devias

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: devias
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username devias
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  home:
  database:
