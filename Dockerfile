FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /usr/local

FROM debian:bookworm-slim
# For PostgreSQL over TLS.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
RUN useradd --system devias && install -d -m 700 -o devias /var/lib/devias
COPY --from=build /usr/local/bin/devias /usr/local/bin/
COPY packaging/devias-reload /usr/local/bin/
USER devias
ENV DEVIAS_HOME=/var/lib/devias DEVIAS_WEB=0.0.0.0:8080 DEVIAS_ADMIN=0.0.0.0:8081
VOLUME /var/lib/devias
EXPOSE 44405 44406 55901 55980 8080
ENTRYPOINT ["devias"]
