for _ in {1..5}; do read -r; done
echo F
read -r reply
[[ $reply == 1 ]] && echo .. || echo .X
