# Settings go in a file called .env beside this one: see docs/going-live.md.
name: lakshan

services:
  lakshan:
    build: .
    restart: unless-stopped
    init: true
    env_file:
      - path: .env
        required: false
    environment:
      LAKSHAN_HOME: /data
      LAKSHAN_SECRET: ${LAKSHAN_SECRET:-}  # blank: generated, and kept in the `home` volume
      REDIS_URL: redis://redis:6379
      KANNEL_CALLBACK_URL: http://lakshan:5005
    ports:
      - 127.0.0.1:5005:5005  # for the reverse proxy that holds your TLS certificate
    networks: [default, store]
    volumes:
      - home:/data
    cap_drop: [ALL]
    stop_grace_period: 60s
    depends_on:
      redis:
        condition: service_healthy

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    # Every write is on disk before Redis answers.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, ""]
    networks: [store]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 60

  kannel:
    profiles: [kannel]
    build: deploy/kannel
    restart: unless-stopped
    environment:
      KANNEL_USERNAME: ${KANNEL_USERNAME:-}
      KANNEL_PASSWORD: ${KANNEL_PASSWORD:-}
      KANNEL_TOKEN: ${KANNEL_TOKEN:-}
      KANNEL_CALLBACK_URL: http://lakshan:5005
      LAKSHAN_HELPLINE_AMBULANCE: ${LAKSHAN_HELPLINE_AMBULANCE:-}
    volumes:
      - ./deploy/kannel/smsc.conf:/opt/kannel/smsc.conf:ro
      - kannel:/var/spool/kannel
    cap_drop: [ALL]

networks:
  store:
    internal: true

volumes:
  home:
  redis:
  kannel:
