// Prints each variable that a problem such as "4 vars: 1 of {0 1}, 2 of {0 2 3}, given 0 = false" forces.
//
//   java examples/agents/CspSolver.java PROBLEM_FILE
//   java examples/agents/CspSolver.java OUT_FOLDER PROBLEM_FILE...   (writes a file for each problem)

import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;

public class CspSolver {
    static final Pattern SIZE = Pattern.compile("(\\d+) vars");
    static final Pattern CONSTRAINT = Pattern.compile("(\\d+) of \\{(.*?)\\}");
    static final Pattern GIVEN = Pattern.compile("given (\\d+) = (true|false)");

    final Boolean[] values; // null while unknown
    final Map<List<Integer>, Integer> constraints = new HashMap<>(); // how many of these variables are true

    CspSolver(String text) {
        values = new Boolean[Integer.parseInt(SIZE.matcher(text).results().findFirst().orElseThrow().group(1))];
        for (Matcher found = CONSTRAINT.matcher(text); found.find(); ) {
            List<Integer> variables = new ArrayList<>();
            for (String word : found.group(2).split(" ")) variables.add(Integer.parseInt(word));
            constraints.put(variables, Integer.parseInt(found.group(1)));
        }
        for (Matcher found = GIVEN.matcher(text); found.find(); )
            values[Integer.parseInt(found.group(1))] = Boolean.valueOf(found.group(2));
    }

    /** Backtracking: whether some solution gives the variable this value. */
    boolean canBe(int variable, boolean value) {
        values[variable] = value;
        int next = Arrays.asList(values).indexOf(null);
        boolean possible = consistent() && (next < 0 || canBe(next, false) || canBe(next, true));
        values[variable] = null;
        return possible;
    }

    boolean consistent() {
        for (var constraint : constraints.entrySet()) {
            int missing = constraint.getValue(), unknown = 0;
            for (int variable : constraint.getKey()) {
                if (values[variable] == null) unknown++;
                else if (values[variable]) missing--;
            }
            if (missing < 0 || missing > unknown) return false;
        }
        return true;
    }

    List<String> forced() {
        List<String> lines = new ArrayList<>();
        for (int variable = 0; variable < values.length; variable++) {
            if (values[variable] != null) continue;
            if (!canBe(variable, true)) lines.add(variable + " = false");
            else if (!canBe(variable, false)) lines.add(variable + " = true");
        }
        return lines;
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 1) {
            new CspSolver(Files.readString(Path.of(arguments[0]))).forced().forEach(System.out::println);
            return;
        }
        Path out = Files.createDirectories(Path.of(arguments[0]));
        for (int i = 1; i < arguments.length; i++) {
            Path problem = Path.of(arguments[i]);
            Files.write(out.resolve(problem.getFileName()), new CspSolver(Files.readString(problem)).forced());
        }
    }
}
