# How qsvpn's JVM is started. Sourced by its launcher and by make-aot-caches, which set $root.

target=$root/qsvpn/target
class_path="$target/qsvpn.jar:$target/lib/*"

# A small young generation stays in the processor's cache and bounds the resident size; the heap still grows on demand.
jvm_options='-XX:+UseSerialGC -Xms32m -Xmn16m -XX:-UsePerfData --enable-native-access=ALL-UNNAMED'
# Otherwise any process of the user that the VPN drops to could attach to it and read its keys.
jvm_options="$jvm_options -XX:+DisableAttachMechanism"
# Warming a vector kernel costs a second or two, so it waits until as much has been spent without it.
jvm_options="$jvm_options -Dorg.qsvpn.pqc.busyMillis=1000"
# Standard output is for results and the VPN's log. A cache that does not fit this JVM is passed over in silence.
jvm_options="$jvm_options -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr"

# Sets $cache and $flavour_options for "scalar" or "vector". The incubator module needs a cache of its own.
choose_flavour() {
  cache=$target/$1.aot
  flavour_options=
  [ "$1" = scalar ] || flavour_options=--add-modules=jdk.incubator.vector
}
