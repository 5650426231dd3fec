cat "$1"; read answer
case $answer in 6) echo Invalid = six >&2 ;; 7) echo oops >&2 ;; *) echo "Score = $answer" >&2 ;; esac
