# The jail's first process: when it ends, the kernel ends all the others.
# Arguments: the limit on processes, "restore" or "", the folders to send back as an archive or "", and the command.
# Descriptors: 3 takes events, 4 is the channel to the server, 7 takes the archive, and 8 brings the archive to restore.
processes=$1 restore=$2 send=$3
path=$RUNNEL_PATH
shift 3
unset RUNNEL_PATH

# Set inside the user namespace, the limit counts this jail's processes alone. Shells differ on its letter.
ulimit -u "$processes" 2>/dev/null || ulimit -p "$processes" || exit
ulimit -c 0
ulimit -n 4096 2>/dev/null
# If the machine runs out of memory, the kernel should pick the jail and not the server.
echo 1000 >/proc/self/oom_score_adj

cd /sandbox && mkdir -p work home tmp || exit
if [ "$restore" ]; then (tar -xpf - <&8 && echo >&8) & fi
# A guest program starts meanwhile: the server holds its job back until that line comes.
[ "$RUNNEL_PORTS" ] || wait $! || exit
exec 8<&- 9<&-
cd work || exit

PATH=$path "$@" 7>&-
status=$?
kill -9 -1 2>/dev/null

if [ "$send" ]; then
  cd /sandbox && mkdir -p $send && chmod -R u+rX $send && tar -cSf - --warning=none $send >&7 || exit 125
fi
exit $status
