// gridwave puts the number of counters, and of steps, in place of the two round numbers.
package gridwave;

public class Counts {
    static final long[] counts = new long[1111], first = new long[1111], last = new long[1111];
    static long steps;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Counts::save));
    }

    static void save() {
        try (java.io.PrintStream file = new java.io.PrintStream("counts")) {
            for (int at = 0; at < counts.length; at++) file.println(counts[at] + " " + first[at] + " " + last[at] + " 0 " + at);
        } catch (java.io.IOException error) {
            Runtime.getRuntime().halt(1);
        }
    }

    public static boolean hit(int at) {
        if (counts[at]++ == 0) first[at] = steps;
        last[at] = steps;
        if (++steps == 999999999999L) System.exit(0);
        return true;
    }
}
