read answer < "$1"
read reference < "$2"
echo "Score = $((answer + reference))"
