package dev.tweetstorm.models.transformer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineChoice;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Marks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** A text classifier with its tokenizer. Its engines share its sessions and threads. */
final class TransformerModel implements Model {
    /** A CPU is quickest while a batch's states fit in its cache. */
    private static final int CPU_TOKENS = 256;

    private static final int GPU_TOKENS = 16_384;

    private final String id;
    private final String type;
    private final List<Sentiment> labels;
    private final List<String> languages;
    private final boolean takesAspects;
    private final boolean readsMarks;
    private final Subwords subwords;
    private final Sessions sessions;
    private final Runner cpu;
    private final Optional<Runner> gpu;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Runner inUse;

    /** Takes over the sessions, and checks them with one post. */
    TransformerModel(
            String id,
            Config config,
            LabelMap labels,
            List<String> languages,
            boolean takesAspects,
            Subwords subwords,
            Sessions sessions) {
        this.id = id;
        this.type = config.type();
        this.labels = labels.classes();
        this.languages = languages;
        this.takesAspects = takesAspects;
        readsMarks = false;
        this.subwords = subwords;
        this.sessions = sessions;
        cpu = new Runner(sessions.cpu(), CPU_TOKENS, config.padding(), labels);
        gpu = sessions.gpu().map(session -> new Runner(session, GPU_TOKENS, config.padding(), labels));
        inUse = cpu;
        try {
            var unused = cpu.probabilities(TokenIds.of(List.of(subwords.ids("what a good day", ""))));
        } catch (UserException e) {
            closeSessions();
            throw config.refusal("cannot run: " + e.getMessage());
        }
    }

    /** Makes a view of a model that gives it each text's target as the aspect. Only the original may be closed. */
    private TransformerModel(TransformerModel original) {
        id = original.id;
        type = original.type;
        labels = original.labels;
        languages = original.languages;
        takesAspects = true;
        readsMarks = true;
        subwords = original.subwords;
        sessions = original.sessions;
        cpu = original.cpu;
        gpu = original.gpu;
        inUse = original.inUse;
        closed.set(true);
    }

    @Override
    public Optional<Model> targetModel() {
        return takesAspects ? Optional.of(new TransformerModel(this)) : Optional.empty();
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public List<Sentiment> labels() {
        return labels;
    }

    @Override
    public List<String> languages() {
        return languages;
    }

    @Override
    public double secondsPerPost() {
        return inUse.secondsPerPost();
    }

    @Override
    public TokenIds encode(Tweets tweets) {
        return TokenIds.of(IntStream.range(0, tweets.size())
                .mapToObj(row -> Languages.covers(languages, tweets.get(Field.LANG, row))
                                && !tweets.get(Field.TEXT, row).isBlank()
                        ? subwords.ids(
                                Marks.strip(tweets.get(Field.TEXT, row)),
                                readsMarks ? Marks.first(tweets.get(Field.TEXT, row)) : "")
                        : new int[0])
                .toList());
    }

    @Override
    public TokenIds decode(Tweets tweets, byte[] features) {
        return TokenIds.fromBytes(tweets.size(), features);
    }

    @Override
    public List<String> engines() {
        return List.of(OnnxEngine.CUDA, OnnxEngine.CPU);
    }

    @Override
    public EngineChoice open(String engine) {
        if (gpu.isPresent() && !engine.equals(OnnxEngine.CPU)) {
            inUse = gpu.get();
            return new EngineChoice(new OnnxEngine(gpu, cpu), "ONNX Runtime on the GPU", Map.of(), false);
        }
        String why = String.valueOf(sessions.whyNoGpu().getMessage());
        if (engine.equals(OnnxEngine.CUDA)) {
            throw new EngineUnavailableException("engine " + engine + " cannot run: " + why);
        }
        boolean auto = engine.equals(Engine.AUTO);
        return new EngineChoice(
                new OnnxEngine(Optional.empty(), cpu),
                "ONNX Runtime on " + cpu.threads + " cores",
                auto ? Map.of(OnnxEngine.CUDA, why) : Map.of(),
                auto && !sessions.whyNoGpu().isAbsent());
    }

    @Override
    public EngineChoice openOnCpu() {
        return open(OnnxEngine.CPU);
    }

    @Override
    public void describe(ObjectNode info) {
        languages.forEach(info.putArray("languages")::add);
        info.put("type", type)
                .put("maxLength", subwords.mostTokens)
                .put("masks", subwords.mask)
                .put("aspects", takesAspects);
    }

    private void closeSessions() {
        gpu.ifPresent(Runner::close);
        cpu.close();
        sessions.close();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            closeSessions();
            subwords.close();
        }
    }
}
