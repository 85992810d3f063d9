// Froggie: at each hop, look back along her lane for a car that reaches her during the step.
import java.util.Scanner;

public class Simulation {
    // Cells count from where the cars enter, and are negative off the grid.
    static boolean hits(int[] lane, int cell, int time) {
        int offset = lane[0], interval = lane[1], speed = lane[2];
        for (int behind = Math.min(1, speed); behind <= speed; behind++) {
            if ((cell - behind - offset - speed * time) % interval == 0) return true;
        }
        return false;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt(), width = in.nextInt();
        int[][] lanes = new int[count][];
        for (int i = 0; i < count; i++) {
            lanes[i] = new int[] {in.nextInt(), in.nextInt(), in.nextInt()};
        }
        int row = count, column = in.nextInt();
        String moves = in.next();

        boolean alive = true;
        for (int time = 0; time < moves.length(); time++) {
            char move = moves.charAt(time);
            if (move == 'U') row--;
            if (move == 'D') row++;
            if (move == 'L') column--;
            if (move == 'R') column++;
            int cell = row % 2 == 0 ? column : width - 1 - column;
            if (0 <= row && row < count && hits(lanes[row], cell, time)) alive = false;
        }
        System.out.println(alive && row < 0 ? "safe" : "squish");
    }
}
