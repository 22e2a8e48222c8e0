# PostgreSQL, Valkey, two servers and nginx. See docs/operations.md.
name: rushdeck

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-server: &server
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 15s
  ulimits:
    nofile: 131072
  environment:
    RUSHDECK_DATABASE_URL: postgresql://rushdeck@postgres:5432/rushdeck
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, such as to the output of openssl rand -hex 24}
    RUSHDECK_BROKER_URL: valkey://:${VALKEY_PASSWORD:?set it in .env, to letters and digits}@valkey:6379
    RUSHDECK_TRUSTED_PROXIES: ${RUSHDECK_NETWORK:-172.29.87}.10
    RUSHDECK_WORKERS: ${RUSHDECK_WORKERS:-1}
  depends_on:
    postgres: { condition: service_healthy }
    valkey: { condition: service_healthy }

services:
  postgres:
    <<: *service
    image: postgres:17
    shm_size: 256m
    environment:
      POSTGRES_USER: rushdeck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, such as to the output of openssl rand -hex 24}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the temporary server of a first start does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rushdeck]
      interval: 3s
      start_period: 60s

  # It carries only hints, so it keeps nothing on disk.
  valkey:
    <<: *service
    image: valkey/valkey:8
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?set it in .env, to letters and digits}"]
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 3s

  # Addresses are fixed because nginx looks names up only as it starts, and because the servers
  # must know which address is the proxy's.
  server1:
    <<: *server
    networks:
      default: { ipv4_address: "${RUSHDECK_NETWORK:-172.29.87}.11" }

  server2:
    <<: *server
    networks:
      default: { ipv4_address: "${RUSHDECK_NETWORK:-172.29.87}.12" }

  proxy:
    <<: *service
    image: nginx:stable-alpine
    ports:
      - ${RUSHDECK_PUBLISH:-127.0.0.1:8000}:8080
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    ulimits:
      nofile: 131072
    networks:
      default: { ipv4_address: "${RUSHDECK_NETWORK:-172.29.87}.10" }
    depends_on:
      server1: { condition: service_healthy }
      server2: { condition: service_healthy }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 5s

networks:
  default:
    ipam:
      config:
        - subnet: ${RUSHDECK_NETWORK:-172.29.87}.0/24
          ip_range: ${RUSHDECK_NETWORK:-172.29.87}.128/25

volumes:
  postgres:
