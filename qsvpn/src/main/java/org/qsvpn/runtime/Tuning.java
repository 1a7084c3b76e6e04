package org.qsvpn.runtime;

/** Choices that suit nearly everyone, and the system properties that override them. */
final class Tuning {
    private static final int MAX_DEFAULT_QUEUES = 8;
    private static final int MAX_QUEUES = 64;

    private Tuning() {}

    /** Each queue keeps two threads busy. */
    static int serverQueues() {
        int suited = Math.min(Runtime.getRuntime().availableProcessors() / 2, MAX_DEFAULT_QUEUES);
        return Math.clamp(Integer.getInteger("qsvpn.queues", suited), 1, MAX_QUEUES);
    }

    static boolean offloads() {
        return !"false".equals(System.getProperty("qsvpn.offloads"));
    }
}
