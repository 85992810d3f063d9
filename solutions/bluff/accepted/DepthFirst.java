// Blind Man's Bluff by depth-first search: try each unknown neighbour, then step back.
import java.util.Scanner;

public class DepthFirst {
    static final int[] DOWN = {-1, 0, 1, 0}, ACROSS = {0, 1, 0, -1}; // north, east, south, west
    static final Scanner in = new Scanner(System.in);
    static int rows, columns, heading;
    static char[][] board;

    static boolean step(int direction) {
        System.out.print("R\n".repeat((direction - heading + 4) % 4) + "F\n");
        System.out.flush();
        heading = direction;
        return in.next().equals("1");
    }

    static void explore(int row, int column) {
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

    public static void main(String[] args) {
        rows = in.nextInt();
        columns = in.nextInt();
        int row = in.nextInt(), column = in.nextInt();
        heading = "NESW".indexOf(in.next());
        board = new char[rows][columns];
        explore(row - 1, column - 1);
        for (char[] squares : board) System.out.println(new String(squares).replace('\0', 'X'));
    }
}
