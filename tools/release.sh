#!/bin/sh
# Builds the release archives, Python's wheels and their checksums in dist/. It needs Go, tar, zip, and Python with pip.
#
#   tools/release.sh [OS/ARCH...]
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
version=$(git describe --tags --always --dirty)
export CGO_ENABLED=0
wheels=

for target; do
	export GOOS="${target%/*}" GOARCH="${target#*/}"
	name=salient-$version-$GOOS-$GOARCH
	mkdir -p "dist/$name/licenses"
	go build -buildvcs=true -trimpath -ldflags=-s -o "dist/$name/" ./cmd/salient
	cp -R LICENSE NOTICE.md docs "dist/$name"
	for page in README.md docs/*.md docs/*/*.md; do # links into the source would lead nowhere
		sed -E 's#\[([^]]*)\]\((\.\./\.\./|(\.\./)?CONTRIBUTING|example_test)[^)]*\)#\1#g' "$page" >"dist/$name/$page"
	done
	cp internal/format/typeset/fonts/OFL.txt "dist/$name/licenses/fonts.txt"
	cp internal/format/paper/pdf/LICENSES.txt "dist/$name/licenses/pdfium.txt"
	cp "$(go env GOROOT)/LICENSE" "dist/$name/licenses/go.txt"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/salient | sort -u | while read -r module dir; do
		find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} + \
			>"dist/$name/licenses/$(echo "$module" | tr / _).txt"
	done
	(
		cd dist
		if [ "$GOOS" = windows ]; then zip -qr "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
	)
	SALIENT_RELEASE=$PWD/dist/$name python3 -m pip wheel --quiet --no-deps --wheel-dir "dist/$name" ./python
	wheels="$wheels $(basename "dist/$name"/*.whl)"
	mv "dist/$name"/*.whl dist
	rm -r "dist/$name"
done
cd dist
set -- salient-"$version"-* $wheels
if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi >SHA256SUMS
cat SHA256SUMS
