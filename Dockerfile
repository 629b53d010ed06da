FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd/bosun cmd/bosun
COPY internal internal
ARG TARGETARCH TARGETVARIANT VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH GOARM=${TARGETVARIANT#v} \
    go build -trimpath -ldflags "-s -w -X bosun/internal/cli.release=$VERSION" -o /image/usr/local/bin/bosun ./cmd/bosun
# A new volume takes its owner from /data in the image. Time zones are compiled into bosun.
RUN install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
    && echo 'bosun:x:65532:65532::/data:/sbin/nologin' >/image/etc/passwd \
    && echo 'bosun:x:65532:' >/image/etc/group \
    && install -d -m 1777 /image/tmp \
    && install -d -m 700 /owned/data

FROM scratch
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /owned/ /
COPY LICENSE /usr/share/doc/bosun/
LABEL org.opencontainers.image.title=bosun \
    org.opencontainers.image.description="Lets a chat assistant run a home media stack over MCP" \
    org.opencontainers.image.licenses=MIT
ENV PATH=/usr/local/bin BOSUN_HOME=/data BOSUN_IN_CONTAINER=1
USER 65532:65532
VOLUME /data
EXPOSE 7744
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["bosun", "healthz"]
ENTRYPOINT ["bosun"]
CMD ["serve", "--listen", "0.0.0.0:7744"]
