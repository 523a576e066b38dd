package dev.tweetstorm.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.asterix.common.exceptions.CompilationException;
import org.apache.asterix.lang.common.base.Expression;
import org.apache.asterix.lang.common.base.ILangExpression;
import org.apache.asterix.lang.common.base.Literal;
import org.apache.asterix.lang.common.clause.GroupbyClause;
import org.apache.asterix.lang.common.clause.LetClause;
import org.apache.asterix.lang.common.clause.OrderbyClause;
import org.apache.asterix.lang.common.expression.CallExpr;
import org.apache.asterix.lang.common.expression.FieldAccessor;
import org.apache.asterix.lang.common.expression.GbyVariableExpressionPair;
import org.apache.asterix.lang.common.expression.ListConstructor;
import org.apache.asterix.lang.common.expression.LiteralExpr;
import org.apache.asterix.lang.common.expression.OperatorExpr;
import org.apache.asterix.lang.common.expression.VariableExpr;
import org.apache.asterix.lang.common.rewrites.LangRewritingContext;
import org.apache.asterix.lang.common.struct.OperatorType;
import org.apache.asterix.lang.sqlpp.clause.FromTerm;
import org.apache.asterix.lang.sqlpp.clause.JoinClause;
import org.apache.asterix.lang.sqlpp.clause.Projection;
import org.apache.asterix.lang.sqlpp.clause.SelectBlock;
import org.apache.asterix.lang.sqlpp.clause.SelectClause;
import org.apache.asterix.lang.sqlpp.clause.UnnestClause;
import org.apache.asterix.lang.sqlpp.expression.CaseExpression;
import org.apache.asterix.lang.sqlpp.expression.SelectExpression;
import org.apache.asterix.lang.sqlpp.util.SqlppVariableUtil;
import org.apache.asterix.lang.sqlpp.visitor.base.AbstractSqlppExpressionScopingVisitor;
import org.jspecify.annotations.Nullable;

/** Walks a parsed query, and notes how it uses the fields of our views. */
final class FieldUses extends AbstractSqlppExpressionScopingVisitor {
    private static final Set<OperatorType> COMPARISONS = EnumSet.of(
            OperatorType.EQ,
            OperatorType.NEQ,
            OperatorType.IN,
            OperatorType.NOT_IN,
            OperatorType.LIKE,
            OperatorType.NOT_LIKE,
            OperatorType.DISTINCT,
            OperatorType.NOT_DISTINCT);

    private static final Set<String> VERDICT = Set.of("sentiment", "score");

    /** The names that no row can have, each with the fields that those rows do have. */
    final Map<String, Set<String>> unknown = new LinkedHashMap<>();

    /** The names that the query reads under {@code extra}. */
    final Set<String> kept = new LinkedHashSet<>();

    /** The string literals with which the query compares each field. */
    final Map<String, Set<String>> values = new HashMap<>();

    /** The mistakes that show without asking the database. */
    final List<String> mistakes = new ArrayList<>();

    /** The error message for an ORDER BY or GROUP BY of a number, if the query has one. */
    @Nullable
    String position;

    private final Map<String, Set<String>> views;
    private final Map<String, String> groupKeys = new HashMap<>();

    /** The variables of each FROM around the expression, innermost first, with the shape of their rows where that is known. */
    private final Deque<Map<String, Optional<Shape>>> blocks = new ArrayDeque<>();

    private final IdentityHashMap<Object, Shape> results = new IdentityHashMap<>();
    private final Map<String, Optional<Shape>> namedResults = new HashMap<>();

    /** @param origins for each field, the view's field that it comes from, or an empty string */
    private record Shape(Map<String, String> origins) {}

    FieldUses(LangRewritingContext context, Map<String, Set<String>> views) {
        super(context);
        this.views = views;
    }

    private static String nameOf(VariableExpr variable) {
        return SqlppVariableUtil.toUserDefinedName(variable.getVar().getValue());
    }

    private Optional<Shape> rowsOf(Expression source) {
        String name = source instanceof VariableExpr variable
                ? nameOf(variable)
                : source instanceof CallExpr call
                        ? call.getFunctionSignature().getName()
                        : source instanceof FieldAccessor path ? path.getIdent().getValue() : "";
        return source instanceof VariableExpr && namedResults.containsKey(name)
                ? requireNonNull(namedResults.get(name))
                : Optional.ofNullable(views.get(name))
                        .map(fields -> new Shape(fields.stream().collect(toMap(field -> field, field -> field))))
                        .or(() -> Optional.ofNullable(results.get(source)));
    }

    /** Returns the shape of the row of which an expression is a field. A bare name is a field of the only variable in its FROM. */
    private Optional<Shape> ownerOf(Expression field) {
        if (field instanceof FieldAccessor path && path.getExpr() instanceof VariableExpr row) {
            return blocks.stream()
                    .map(block -> block.get(nameOf(row)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .flatMap(shape -> shape);
        }
        return field instanceof VariableExpr name
                        && scopeChecker.lookupSymbol(name.getVar().getValue()) == null
                        && !SqlppVariableUtil.isExternalVariableReference(name)
                        && blocks.stream().noneMatch(block -> block.containsKey(nameOf(name)))
                ? blocks.stream()
                        .filter(block -> !block.isEmpty())
                        .findFirst()
                        .filter(block -> block.size() == 1)
                        .flatMap(block -> block.values().iterator().next())
                : Optional.empty();
    }

    private static String lastName(Expression field) {
        return field instanceof FieldAccessor path ? path.getIdent().getValue() : nameOf((VariableExpr) field);
    }

    /** Returns the field of a view that an expression is, or else an empty string. */
    private String originOf(Expression expression) {
        if (expression instanceof CallExpr call
                && call.getFunctionSignature().getName().equals("if_missing")
                && !call.getExprList().isEmpty()) {
            return originOf(call.getExprList().get(0)).equals("topics") ? "topics" : "";
        }
        return isOfVerdict(expression)
                ? lastName(expression)
                : ownerOf(expression)
                        .map(shape -> shape.origins.get(lastName(expression)))
                        .orElse("");
    }

    /** Returns whether an expression is a field of {@code towards.TOPIC}. */
    private boolean isOfVerdict(Expression expression) {
        return expression instanceof FieldAccessor path
                && path.getExpr() instanceof FieldAccessor topic
                && originOf(topic.getExpr()).equals("towards");
    }

    @Override
    protected Expression visit(Expression expression, ILangExpression parent) throws CompilationException {
        boolean isSource = (parent instanceof FromTerm term && expression.equals(term.getLeftExpression()))
                || (parent instanceof JoinClause join && expression.equals(join.getRightExpression()));
        if (isSource
                && (expression instanceof VariableExpr
                        || views.containsKey(expression instanceof FieldAccessor path ? lastName(path) : ""))) {
            bind(parent, expression);
            return expression;
        }
        ownerOf(expression)
                .filter(shape -> !shape.origins.containsKey(lastName(expression)))
                .ifPresent(shape -> unknown.putIfAbsent(lastName(expression), shape.origins.keySet()));
        if (expression instanceof FieldAccessor path && originOf(path.getExpr()).equals("extra")) {
            kept.add(lastName(path));
        }
        if (expression instanceof FieldAccessor path && originOf(path.getExpr()).equals("towards")) {
            values.computeIfAbsent("topics", name -> new LinkedHashSet<>()).add(lastName(path));
        }
        if (isOfVerdict(expression) && !VERDICT.contains(lastName(expression))) {
            unknown.putIfAbsent(lastName(expression), VERDICT);
        }
        Expression visited = super.visit(expression, parent);
        if (isSource) {
            bind(parent, expression);
        }
        return visited;
    }

    private void bind(ILangExpression clause, Expression source) {
        VariableExpr variable =
                clause instanceof FromTerm term ? term.getLeftVariable() : ((JoinClause) clause).getRightVariable();
        blocks.getFirst().put(nameOf(variable), rowsOf(source));
    }

    @Override
    public Expression visit(UnnestClause clause, ILangExpression parent) throws CompilationException {
        Expression visited = super.visit(clause, parent);
        blocks.getFirst().put(nameOf(clause.getRightVariable()), Optional.empty());
        return visited;
    }

    @Override
    public Expression visit(LetClause clause, ILangExpression parent) throws CompilationException {
        Expression visited = super.visit(clause, parent);
        namedResults.put(nameOf(clause.getVarExpr()), Optional.ofNullable(results.get(clause.getBindingExpr())));
        return visited;
    }

    @Override
    public Expression visit(SelectExpression select, ILangExpression parent) throws CompilationException {
        blocks.addFirst(new HashMap<>());
        Expression visited = super.visit(select, parent);
        blocks.removeFirst();
        if (!select.getSelectSetOperation().hasRightInputs()) {
            Optional.ofNullable(results.get(
                            select.getSelectSetOperation().getLeftInput().getSelectBlock()))
                    .ifPresent(shape -> results.put(select, shape));
        }
        return visited;
    }

    @Override
    public Expression visit(SelectBlock block, ILangExpression parent) throws CompilationException {
        blocks.getFirst().clear();
        Expression visited = super.visit(block, parent);
        SelectClause clause = block.getSelectClause();
        if (clause.selectRegular()
                && clause.getSelectRegular().getProjections().stream().allMatch(Projection::hasName)) {
            results.put(
                    block,
                    new Shape(clause.getSelectRegular().getProjections().stream()
                            .collect(toMap(
                                    Projection::getName,
                                    column -> originOf(column.getExpression()),
                                    (one, other) -> one))));
        }
        if (parent instanceof SelectExpression select
                && select.getSelectSetOperation().hasRightInputs()) {
            // The ORDER BY of a union names the union's columns.
            blocks.getFirst().replaceAll((name, shape) -> Optional.empty());
        }
        return visited;
    }

    @Override
    public Expression visit(OperatorExpr operation, ILangExpression parent) throws CompilationException {
        if (operation.getOpList().size() == 1
                && COMPARISONS.contains(operation.getOpList().get(0))) {
            OperatorType operator = operation.getOpList().get(0);
            List<Expression> sides = operation.getExprList();
            boolean isPattern = operator == OperatorType.LIKE || operator == OperatorType.NOT_LIKE;
            if (!isPattern || textsIn(sides.get(1)).noneMatch(text -> text.contains("%") || text.contains("_"))) {
                compared(sides.get(0), sides.get(1));
                compared(sides.get(1), sides.get(0));
            }
            if ((operator == OperatorType.EQ || operator == OperatorType.NEQ)
                    && sides.stream()
                            .anyMatch(side -> side instanceof LiteralExpr literal
                                    && EnumSet.of(Literal.Type.NULL, Literal.Type.MISSING)
                                            .contains(literal.getValue().getLiteralType()))) {
                mistakes.add("nothing equals NULL, and nothing differs from it; write IS NULL or IS NOT NULL");
            }
        }
        return super.visit(operation, parent);
    }

    @Override
    public Expression visit(CaseExpression choice, ILangExpression parent) throws CompilationException {
        choice.getWhenExprs().forEach(value -> compared(choice.getConditionExpr(), value));
        return super.visit(choice, parent);
    }

    private void compared(Expression field, Expression value) {
        // After GROUP BY, a key is a variable with the field's name.
        String origin = field instanceof VariableExpr key && groupKeys.containsKey(nameOf(key))
                ? groupKeys.get(nameOf(key))
                : originOf(field);
        textsIn(value).forEach(values.computeIfAbsent(origin, name -> new LinkedHashSet<>())::add);
    }

    private static Stream<String> textsIn(Expression value) {
        return value instanceof ListConstructor list
                ? list.getExprList().stream().flatMap(FieldUses::textsIn)
                : value instanceof LiteralExpr literal && literal.getValue().getLiteralType() == Literal.Type.STRING
                        ? Stream.of(literal.getValue().getStringValue())
                        : Stream.empty();
    }

    @Override
    public Expression visit(GroupbyClause clause, ILangExpression parent) throws CompilationException {
        for (GbyVariableExpressionPair key :
                clause.getGbyPairList().stream().flatMap(List::stream).toList()) {
            refusePosition("GROUP BY ", key.getExpr(), "author");
            groupKeys.put(nameOf(key.getVar()), originOf(key.getExpr()));
        }
        return super.visit(clause, parent);
    }

    @Override
    public Expression visit(OrderbyClause clause, ILangExpression parent) throws CompilationException {
        clause.getOrderbyList().forEach(key -> refusePosition("ORDER BY ", key, "n"));
        return super.visit(clause, parent);
    }

    /** SQL++ sorts and groups by the number itself. */
    private void refusePosition(String clause, Expression key, String example) {
        if (key instanceof LiteralExpr literal && literal.getValue().getValue() instanceof Number position) {
            this.position = clause + position
                    + " does not mean a column's position in SQL++; name the column, as in SELECT author, count(*) AS n ... "
                    + clause + example;
        }
    }
}
