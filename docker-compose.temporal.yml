# Temporal on PostgreSQL, with its UI, for one machine. Nothing authenticates, so every port is on loopback.
#   docker compose -f docker-compose.temporal.yml up -d
#   docker compose -f docker-compose.temporal.yml --profile worker up -d --build    (with a Curfew worker)

x-database: &database
  DB: postgres12
  DB_PORT: "5432"
  POSTGRES_SEEDS: postgres
  POSTGRES_USER: temporal
  POSTGRES_PWD: ${POSTGRES_PASSWORD:-temporal}

x-setup: &setup
  image: temporalio/admin-tools:1.31.2
  entrypoint: ["/bin/sh"]
  restart: on-failure
  volumes:
    - ./deploy:/deploy:ro

services:
  postgres:
    image: postgres:16.11
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-temporal}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that initialises a new database listens only on its socket.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "temporal"]
      interval: 3s
      retries: 40

  schema:
    <<: *setup
    command: ["/deploy/setup-schema.sh"]
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:-temporal}
    depends_on:
      postgres:
        condition: service_healthy

  temporal:
    image: temporalio/server:1.31.2
    restart: unless-stopped
    environment:
      <<: *database
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: config/dynamicconfig/curfew.yml
    volumes:
      - ./deploy/temporal-dynamic-config.yml:/etc/temporal/config/dynamicconfig/curfew.yml:ro
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      test: ["CMD", "nc", "-z", "localhost", "7233"]
      interval: 3s
      retries: 60
    depends_on:
      schema:
        condition: service_completed_successfully

  namespace:
    <<: *setup
    command: ["/deploy/setup-namespace.sh"]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal:
        condition: service_healthy

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      temporal:
        condition: service_healthy

  worker:
    profiles: ["worker"]
    build: .
    restart: unless-stopped
    # Above the 30 s for which a worker finishes its calls.
    stop_grace_period: 45s
    environment:
      # A name with no value is passed on only if the shell has it.
      - TEMPORAL_ADDRESS=temporal:7233
      - CURFEW_METRICS=0.0.0.0:9464
      - CURFEW_INVOICES
      - CURFEW_ORDERS
      - CURFEW_DELIVERIES
      - CURFEW_RECORDS
      - CURFEW_MODEL
      - CURFEW_PORTAL_TOKEN
      - CURFEW_WEBHOOK
      - CURFEW_CODEC_KEYS
      - CURFEW_ROLES_ACCOUNT
      - AWS_REGION
      - AWS_ACCESS_KEY_ID
      - AWS_SECRET_ACCESS_KEY
      - AWS_SESSION_TOKEN
    ports:
      - 127.0.0.1:9464:9464
    volumes:
      - reports:/app/.curfew
    depends_on:
      namespace:
        condition: service_completed_successfully

volumes:
  postgres:
  reports:
