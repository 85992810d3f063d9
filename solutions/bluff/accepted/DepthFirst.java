// Blind Man's Bluff by depth-first search: try each unknown neighbour, then step back.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class DepthFirst {
    static final int[] DOWN = {-1, 0, 1, 0}, ACROSS = {0, 1, 0, -1}; // north, east, south, west
    static final BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    static int rows, columns, heading;
    static char[][] board;

    static boolean step(int direction) throws IOException {
        System.out.print("R\n".repeat((direction - heading + 4) % 4) + "F\n");
        System.out.flush();
        heading = direction;
        return in.readLine().equals("1");
    }

    static void explore(int row, int column) throws IOException {
        board[row][column] = '.';
        for (int direction = 0; direction < 4; direction++) {
            int r = row + DOWN[direction], c = column + ACROSS[direction];
            if (r < 0 || r >= rows || c < 0 || c >= columns || board[r][c] != 0) continue;
            if (step(direction)) {
                explore(r, c);
                step((direction + 2) % 4);
            } else {
                board[r][c] = 'X';
            }
        }
    }

    public static void main(String[] args) throws IOException {
        rows = Integer.parseInt(in.readLine());
        columns = Integer.parseInt(in.readLine());
        int row = Integer.parseInt(in.readLine()), column = Integer.parseInt(in.readLine());
        heading = "NESW".indexOf(in.readLine());
        board = new char[rows][columns];
        explore(row - 1, column - 1);
        for (char[] squares : board) System.out.println(new String(squares).replace('\0', 'X'));
    }
}
