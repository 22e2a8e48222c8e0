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
field() { printf %s "$answer" | grep -o "\"$1\":\"[^\"]*\"" | head -n 1 | cut -d '"' -f 4; }

# The first move of the answer's board that is legal and fits a pattern.
legal() { printf %s "$answer" | grep -o '"legal":[^]]*' | tr '"' '\n' | grep -x "$1" | head -n 1; }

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
    move=$({ legal '.*>f'; legal 'w>t.'; legal '[dr]'; } | head -n 1)
done

[ "$status" != playing ] || post "/races/$race/resign"
echo "$api/races/$race/replay"
