// Swan Lake: the day on which each cell melts, and then a binary search for the answer.
import java.io.*;
import java.util.*;

public class LakeMeltTimes {
    static int rows, cols, swan = -1, partner;
    static int[] melts, queue;
    static final int[] DOWN = {-1, 1, 0, 0}, ACROSS = {0, 0, -1, 1};

    static int step(int at, int d) {
        int y = at / cols + DOWN[d], x = at % cols + ACROSS[d];
        return y < 0 || x < 0 || y >= rows || x >= cols ? -1 : y * cols + x;
    }

    static boolean meet(int day) {
        boolean[] seen = new boolean[rows * cols];
        int end = 0;
        seen[queue[end++] = swan] = true;
        for (int next = 0; next < end; next++)
            for (int d = 0; d < 4; d++) {
                int to = step(queue[next], d);
                if (to >= 0 && !seen[to] && melts[to] <= day) seen[queue[end++] = to] = true;
            }
        return seen[partner];
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer size = new StringTokenizer(in.readLine());
        rows = Integer.parseInt(size.nextToken());
        cols = Integer.parseInt(size.nextToken());
        melts = new int[rows * cols];
        queue = new int[rows * cols];
        boolean[] reached = new boolean[rows * cols];
        int end = 0, low = 0, high = 0;
        for (int r = 0; r < rows; r++) {
            String row = in.readLine();
            for (int c = 0; c < cols; c++) {
                if (row.charAt(c) != 'X') reached[queue[end++] = r * cols + c] = true;
                if (row.charAt(c) == 'L') { partner = r * cols + c; if (swan < 0) swan = partner; }
            }
        }
        for (int next = 0; next < end; next++)
            for (int d = 0; d < 4; d++) {
                int to = step(queue[next], d);
                if (to >= 0 && !reached[to]) { reached[queue[end++] = to] = true; high = melts[to] = melts[queue[next]] + 1; }
            }
        while (low < high) {
            int middle = (low + high) / 2;
            if (meet(middle)) high = middle; else low = middle + 1;
        }
        System.out.println(low);
    }
}
