#!/usr/bin/env bash
# Finds or installs libtorch 2.1 and prints the cgo settings that gotch needs:
#
#     eval "$(scripts/libtorch.sh)"
#     go build -tags libtorch ./...
#
# It takes $LIBTORCH, else conda-forge's build, else PyTorch's own archive. It
# writes only under $PERSNER_CACHE (default ~/.cache/persner) and needs no root.
set -euo pipefail

version=2.1.2
cache=${PERSNER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/persner}
prefix=${LIBTORCH:-$cache/libtorch-$version}

fail() {
	echo "libtorch.sh: $*" >&2
	echo false # makes the caller's eval fail too
	exit 1
}

install_from_conda() {
	local tool
	tool=$(command -v micromamba || command -v conda) || return 1
	"$tool" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
		"libtorch=$version=cpu_$([ "$(uname -m)" = x86_64 ] && echo mkl || echo generic)*"
}

install_from_pytorch() {
	[ "$(uname -sm)" = "Linux x86_64" ] || return 1
	local work
	work=$(mktemp -d "$cache/download.XXXXXX")
	curl --fail --location --output "$work/libtorch.zip" \
		"https://download.pytorch.org/libtorch/cpu/libtorch-cxx11-abi-shared-with-deps-$version%2Bcpu.zip" &&
		unzip -q "$work/libtorch.zip" -d "$work" && rm -rf "$prefix" && mv "$work/libtorch" "$prefix"
	local status=$?
	rm -rf "$work"
	return $status
}

mkdir -p "$cache"
# The marker is written last, so that an interrupted install is made again.
if [ -z "${LIBTORCH:-}" ] && [ ! -e "$prefix/.complete" ]; then
	echo "Installing libtorch $version in $prefix" >&2
	rm -rf "$prefix"
	{ install_from_conda || install_from_pytorch; } >&2 ||
		fail "could not install libtorch $version: install micromamba, or unpack libtorch and set LIBTORCH to its folder"
	touch "$prefix/.complete"
fi

api=$prefix/include/torch/csrc/api/include
grep -qs '^#define TORCH_VERSION_MINOR 1$' "$api/torch/version.h" && grep -qs '^#define TORCH_VERSION_MAJOR 2$' "$api/torch/version.h" ||
	fail "$prefix does not hold libtorch 2.1 with its headers, which gotch v0.9.1 needs"

# gotch always names CUDA's libraries. The linker finds a real one first where
# there is one, and otherwise one of these empty archives.
stubs=$cache/cuda-stubs
mkdir -p "$stubs"
for name in cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt c10_cuda torch_cuda; do
	printf '!<arch>\n' >"$stubs/lib$name.a"
done

link="\"-L$prefix/lib\" \"-L$stubs\" \"-Wl,-rpath,$prefix/lib\""
if [ -e "$prefix/lib/libtorch_cuda.so" ]; then
	link="$link -Wl,--no-as-needed" # nothing names a symbol of it, yet it registers the CUDA operators
fi
# gotch asks for debug information, and tracking its variables takes much of GCC's time.
# The warning is about an image reader of gotch's that persner never calls.
compile="-isystem \"$prefix/include\" -isystem \"$api\" -fno-var-tracking -Wno-stringop-overflow"
printf 'export CGO_ENABLED=1 CGO_CXXFLAGS=%q CGO_LDFLAGS=%q\n' "$compile" "$link"
