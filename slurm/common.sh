# shellcheck shell=bash
# Sourced by every script here: the site's settings and its environment.

die() {
    echo "error: $*" >&2
    exit 2
}

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$ROOT/slurm/site.sh"
if [[ -n ${DIAGRADE_SITE:-} ]]; then
    [[ -f $DIAGRADE_SITE ]] || die "DIAGRADE_SITE is $DIAGRADE_SITE, which isn't a file. Correct it."
    # shellcheck source=/dev/null
    source "$DIAGRADE_SITE"
fi
[[ $NODES_ONLINE =~ ^(yes|no)$ ]] || die "NODES_ONLINE is '$NODES_ONLINE'. Set it to yes or no."

# conda and module read variables that aren't set.
set +u
activate
set -u
command -v diagrade >/dev/null ||
    die "diagrade isn't on the PATH. Run 'make install', or correct activate() in slurm/site.sh."
