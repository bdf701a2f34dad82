#!/bin/sh
# Installs CodeGraph with its own Node, on Linux or macOS. Usage: install.sh [--uninstall]
#   CODEGRAPH_DOWNLOAD_URL  the URL or folder that holds the archives and their checksums
#   CODEGRAPH_INSTALL_DIR   where codegraph-pilot/ goes (default: ~/.local/share)
#   CODEGRAPH_BIN_DIR       where the commands are linked (default: ~/.local/bin)
set -eu

# The release workflow fills this in.
RELEASE_URL=''

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

absolute() {
  case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac
}

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "there is no archive for $(uname -s). On Windows, use install.ps1." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) fail "there is no archive for $(uname -m). Install with Node instead." ;;
  esac
}

download() {
  case $from in
    http://* | https://*)
      if has curl; then
        curl -fsSL -o "$work/$1" "$from/$1"
      elif has wget; then
        wget -q -O "$work/$1" "$from/$1"
      else
        fail 'curl or wget is needed.'
      fi
      ;;
    *) cp "${from#file://}/$1" "$work/$1" ;;
  esac || fail "could not get $from/$1. Check CODEGRAPH_DOWNLOAD_URL."
}

digest() {
  if has sha256sum; then
    sha256sum <"$1"
  elif has shasum; then
    shasum -a 256 <"$1"
  else
    fail 'sha256sum or shasum is needed.'
  fi
}

is_our_link() { [ "$(readlink "$bin/$1" || true)" = "$home/bin/$1" ]; }

uninstall() {
  for name in codegraph graphpilot; do
    if is_our_link "$name"; then rm "$bin/$name"; fi
  done
  rm -rf "$home"
  echo "Removed $home."
}

# An earlier installation is put back if the new one did not arrive.
clean_up() {
  if [ -d "$work/earlier" ] && [ ! -e "$home" ]; then mv "$work/earlier" "$home"; fi
  rm -rf "$work"
}

install_archive() {
  from=${CODEGRAPH_DOWNLOAD_URL:-$RELEASE_URL}
  [ -n "$from" ] || fail 'set CODEGRAPH_DOWNLOAD_URL to the URL or folder that holds the archives.'
  from=${from%/}
  for name in codegraph graphpilot; do
    if { [ -e "$bin/$name" ] || [ -L "$bin/$name" ]; } && ! is_our_link "$name"; then
      fail "$bin/$name is another program. Remove it, or set CODEGRAPH_BIN_DIR."
    fi
  done
  archive=codegraph-pilot-$(platform).tar.gz
  mkdir -p "$parent" "$bin"
  work=$(mktemp -d "$parent/.codegraph-pilot.XXXXXX")
  trap clean_up EXIT
  trap 'exit 1' HUP INT TERM

  download "$archive.sha256"
  download "$archive"
  expected=$(cut -c1-64 "$work/$archive.sha256")
  actual=$(digest "$work/$archive")
  [ "$expected" = "${actual%% *}" ] || fail "$archive does not match its checksum. Nothing was installed."
  tar -xzof "$work/$archive" -C "$work"
  version=$("$work/codegraph-pilot/bin/codegraph" --version) ||
    fail "the archive's Node does not run here. Install with this system's Node instead."

  if [ -e "$home" ]; then mv "$home" "$work/earlier"; fi
  mv "$work/codegraph-pilot" "$home"
  for name in codegraph graphpilot; do ln -sf "$home/bin/$name" "$bin/$name"; done
  echo "Installed CodeGraph $version in $home."
  case :$PATH: in *:"$bin":*) ;; *) echo "Add $bin to your PATH." ;; esac
  echo "Next: 'codegraph install', then 'codegraph init' in a project."
}

# Nothing runs until the last line, so a download that was cut short does nothing.
main() {
  parent=$(absolute "${CODEGRAPH_INSTALL_DIR:-${XDG_DATA_HOME:-$HOME/.local/share}}")
  bin=$(absolute "${CODEGRAPH_BIN_DIR:-$HOME/.local/bin}")
  home=$parent/codegraph-pilot
  if [ -e "$home" ] && [ ! -f "$home/runtime/node" ]; then
    fail "$home was not made by this script. Move it, or set CODEGRAPH_INSTALL_DIR."
  fi
  case ${1:-} in
    '') install_archive ;;
    --uninstall) uninstall ;;
    *) fail "unknown argument $1. Usage: install.sh [--uninstall]" ;;
  esac
}

main "$@"
