# An example: set the addresses, and put each key in its file under ./secrets. See docs/install.md.
name: bosun

services:
  bosun:
    build: ..
    container_name: bosun
    restart: unless-stopped
    # Time for a change that has begun to finish.
    stop_grace_period: 45s
    ports:
      - 127.0.0.1:7744:7744
    environment:
      TZ: Etc/UTC
      SONARR_URL: http://host.docker.internal:8989
      SONARR_API_KEY_FILE: /run/secrets/sonarr_api_key
      RADARR_URL: http://host.docker.internal:7878
      RADARR_API_KEY_FILE: /run/secrets/radarr_api_key
      BOSUN_DOCKER_HOST: tcp://socket-proxy:2375
    secrets: [sonarr_api_key, radarr_api_key]
    volumes:
      - data:/data
    extra_hosts:
      - host.docker.internal:host-gateway
    networks: [default, engine]
    depends_on: [socket-proxy]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # Whoever reaches the proxy can read every container's environment, so only bosun shares its network.
  socket-proxy:
    image: lscr.io/linuxserver/socket-proxy:latest
    restart: unless-stopped
    environment:
      CONTAINERS: 1
      EVENTS: 0
      ALLOW_LOGS: 1
      # 1 lets bosun start, stop and restart containers.
      ALLOW_START: 0
      ALLOW_STOP: 0
      ALLOW_RESTARTS: 0
      # bosun never needs it, and it would let whoever reaches the proxy create a container.
      POST: 0
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock:ro
    networks: [engine]
    read_only: true
    tmpfs: [/run]
    security_opt: ["no-new-privileges:true"]

networks:
  engine:
    internal: true

volumes:
  data:

secrets:
  sonarr_api_key:
    file: secrets/sonarr_api_key
  radarr_api_key:
    file: secrets/radarr_api_key
