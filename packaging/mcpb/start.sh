#!/bin/sh
# Starts a bundle's binary on macOS and Linux. A manifest cannot choose by processor,
# and some versions of Claude Desktop unpack a bundle without its execute permissions.
set -eu
PATH=/usr/bin:/bin:${PATH:-}

case $(uname -m) in
x86_64) arch=amd64 ;;
arm64 | aarch64) arch=arm64 ;;
armv7* | armv8l) arch=arm ;;
*) arch=unknown ;;
esac

binary=$(dirname "$0")/$arch/bosun
if [ ! -f "$binary" ]; then
	echo "bosun: This bundle has no binary for $(uname -m). Build bosun from source with Go." >&2
	exit 1
fi
[ -x "$binary" ] || chmod u+x "$binary"
exec "$binary" "$@"
