#!/bin/sh
# A whole practice game with curl alone. Prints each move, then the address of the replay.
#
#   sh examples/curl_game.sh [SERVER]
set -eu
api=${1:-http://127.0.0.1:8000}/api/v1
token=

post() { # PATH [JSON]
    answer=$(curl -sS --fail-with-body --retry 5 "$api$1" -d "${2:-}" \
        -H "Content-Type: application/json" ${token:+-H "Authorization: Bearer $token"}) ||
        { echo "$answer" >&2; exit 1; }
}

# The first text that the answer gives for a field. A real client would use a JSON parser.
field() {
    rest=${answer#*\""$1"\":\"}
    echo "${rest%%\"*}"
}

# The first legal move of the answer's board that fits a pattern, trying the patterns in turn.
first_legal() {
    rest=${answer#*'"legal":['} IFS='",'
    for pattern in "$@"; do
        for move in ${rest%%]*}; do
            case $move in $pattern) echo "$move"; return ;; esac
        done
    done
}

post /players "{\"name\": \"curl $(od -An -N4 -tx4 /dev/urandom | tr -d ' ')\", \"bot\": true}"
token=$(field token)

post /races '{"variant": "thieves-rush", "seats": 1, "countdown_s": 0}'
race=$(field id)
post "/races/$race/ready"

# Place a card if one can go, else build with the waste, else draw.
n=1 move=d status=playing
while [ -n "$move" ] && [ "$status" = playing ]; do
    post "/races/$race/moves" "{\"n\": $n, \"move\": \"$move\"}"
    echo "$n $move"
    status=$(field status)
    n=$((n + 1))
    move=$(first_legal '*>f' 'w>t?' '[dr]')
done

[ "$status" != playing ] || post "/races/$race/resign"
echo "$api/races/$race/replay"
