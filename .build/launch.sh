# Sourced by the launchers, which set $root (the checkout) and $module.

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

is_jdk_25() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
  while IFS= read -r line; do
    case $line in 'JAVA_VERSION="25'*) return 0 ;; esac
  done <"$1/release"
  return 1
}

# Sets $jdk.
find_jdk() {
  for jdk in "${JAVA_HOME:-/nonexistent}" /usr/lib/jvm/* "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    is_jdk_25 "$jdk" && return
  done
  jdk=$(command -v java) && jdk=$(readlink -f "$jdk") && jdk=${jdk%/bin/java} && is_jdk_25 "$jdk" && return
  fail "JDK 25 is needed: install your system's openjdk-25-jdk or Temurin 25 (adoptium.net), or point JAVA_HOME at one."
}

# The Maven build writes the stamp once the jars are in place.
is_built() {
  stamp=$root/$module/target/launcher.stamp
  [ -f "$stamp" ] || return 1
  # A user who cannot write here runs what is there.
  [ -w "$stamp" ] || return 0
  [ -z "$(find "$root"/pqc-*/src/main "$root/$module/src/main" -newer "$stamp" -type f -print -quit)" ]
}

# Runs Maven on this module and those it needs, without checks, and shows its output only if it fails.
build() {
  command -v mvn >/dev/null || fail "Maven is needed for the first build: install your system's maven package."
  echo "Building $module; the first build takes about a minute." >&2
  if ! output=$(JAVA_HOME=$jdk mvn -q -B -f "$root/pom.xml" -pl "$module" -am -Dquick "$@" package 2>&1 </dev/null); then
    echo "$output" >&2
    fail "the build failed."
  fi
}

build_if_needed() {
  is_built && return
  [ -w "$root" ] || fail "$root is not built, and this user cannot write there: run this once as its owner."
  # Two commands started together build once.
  (
    if command -v flock >/dev/null; then flock 9; fi
    is_built || build -Dmaven.test.skip=true
  ) 9<"$root/pom.xml" || exit 1
}
