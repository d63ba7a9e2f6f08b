# docs/operations.md explains this file. Its three required values go in docker/.env.
name: dwellmap

x-environment: &environment
  REDIS_URL: redis://redis:6379/0
  DATABASE_URL: postgres://dwellmap:${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}@postgres:5432/dwellmap

x-kept-running: &kept-running
  restart: unless-stopped
  logging:
    driver: local

x-dwellmap: &dwellmap
  <<: *kept-running
  build: { context: .., dockerfile: docker/Dockerfile, target: cpu }
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{ path: settings.env, required: false }]
  environment: *environment
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  proxy:
    <<: *kept-running
    image: caddy:2.9.1-alpine
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN:?the host name of the site}
      WEB: web:8000
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks:
      default: { ipv4_address: 172.30.77.2 }
      public: {}
    depends_on: [web]

  web:
    <<: *dwellmap
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *environment
      DWELLMAP_SECRET_KEY: ${DWELLMAP_SECRET_KEY:?make one with openssl rand -hex 32}
      DWELLMAP_ALLOWED_HOSTS: ${DOMAIN}
      DWELLMAP_TRUSTED_PROXIES: 172.30.77.2
      DWELLMAP_HTTPS: "on"
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/ready', timeout=8)"]

  worker:
    <<: *dwellmap
    command: [worker]
    volumes: ["models:/models"]
    networks: [default, downloads]
    deploy:
      replicas: ${WORKERS:-1}

  gpu-worker:
    <<: *dwellmap
    profiles: [gpu]
    build: { context: .., dockerfile: docker/Dockerfile, target: gpu }
    command: [worker]
    volumes: ["models:/models"]
    networks: [default, downloads]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  cleaner:
    <<: *dwellmap
    command: [clean, --repeat]

  # It holds nothing that the database does not, so it keeps nothing on disk.
  redis:
    <<: *kept-running
    image: redis:7.4.2-alpine
    command: [redis-server, --save, ""]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s }

  postgres:
    <<: *kept-running
    image: postgres:15.12-bookworm
    # A failed statement would otherwise be logged with the users' text in it.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: dwellmap
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, dwellmap], interval: 5s }

networks:
  # With no way out, so the proxy's ports are published on `public` and nowhere else.
  default:
    internal: true
    ipam:
      config: [{ subnet: 172.30.77.0/24, ip_range: 172.30.77.128/25 }]
  # Without IPv6 here, Docker relays all IPv6 visitors from one address, and they share its limits.
  public:
    enable_ipv6: true
    ipam:
      config: [{ subnet: "fd3e:11d7:77a1::/64" }]
  # For fetching the backbones.
  downloads: {}

volumes:
  certificates:
  database:
  models:
