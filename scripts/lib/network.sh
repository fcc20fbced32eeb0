# shellcheck shell=bash
# Installs Cruller under FOLDER, and builds the installed example there as a user would: FOLDER/network/network.
build_network_example() {
    cmake --install "$BUILD_DIR" --prefix "$1/prefix" > /dev/null
    cp -r "$1/prefix/share/doc/cruller/examples/network" "$1"
    PKG_CONFIG_PATH=$1/prefix/lib/pkgconfig make --silent -C "$1/network"
    export LD_LIBRARY_PATH=$1/prefix/lib PATH=$1/prefix/bin:$PATH CRULLER_CACHE_DIR=$1/cache
}
