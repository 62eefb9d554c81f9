#!/bin/sh
# Stands on a jail's PATH under the name of each coding agent, and starts that agent with the gateway's settings.
name=${0##*/}
program=/opt/agents/installed/$name/node_modules/.bin/$name

if [ ! -e "$program" ]; then
  echo "The coding agent $name is not installed. The server's operator installs it with: runnel agents install $name" >&2
  exit 127
fi

write() {
  mkdir -p "${1%/*}" && printf '%s\n' "$2" >"$1" || exit
}

case $name in
opencode)
  # It wants PROVIDER/MODEL, where the other agents take the model's id alone.
  previous=
  for word; do
    shift
    case $previous,$word in
    --model,* | -m,*) set -- "$@" "runnel/${word#runnel/}" ;;
    *,--model=*) set -- "$@" "--model=runnel/${word#--model=}" ;;
    *) set -- "$@" "$word" ;;
    esac
    previous=$word
  done
  ;;
pi)
  write "$HOME/.pi/agent/models.json" "$RUNNEL_PI_MODELS"
  # A later --model wins.
  set -- --provider runnel --model "$RUNNEL_MODEL" "$@"
  ;;
codex)
  write "$HOME/.codex/config.toml" "$RUNNEL_CODEX_CONFIG"
  ;;
esac

exec "$program" "$@"
