#!/usr/bin/env bash
# Creates the environment that a file describes, from conda-forge and PyPI alone.
#
#   scripts/create-environment.sh FILE PREFIX
#
# `conda env create` would also consult the channels in the user's .condarc, and Miniconda then stops until
# Anaconda's terms are accepted. Only `create` can be told to leave those channels out.
set -euo pipefail
file=$1 prefix=$2

conda=$(type -P micromamba mamba conda | head -n 1) || true
if [[ -z $conda ]]; then
    echo "Install micromamba, mamba or conda first." >&2
    exit 1
fi

# conda's packages are indented by two spaces and pinned; pip's are indented by six.
packages=$(sed -nE 's/^  - ([^ ]+=[^ ]+).*/\1/p' "$file")
if [[ $(uname -sm) == "Linux aarch64" ]] && grep -q '^quarto=' <<<"$packages"; then
    packages=$(grep -v '^quarto=' <<<"$packages")
    echo "conda-forge has no Quarto for Linux on Arm. To render the paper, install it from quarto.org." >&2
fi

rm -rf "$prefix"
# shellcheck disable=SC2086  # one word a package
"$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages
sed -nE 's/^      - //p' "$file" >"$prefix/requirements.txt"
PATH="$prefix/bin:$PATH" PYTHONNOUSERSITE=1 python -m pip install --quiet --requirement "$prefix/requirements.txt"
