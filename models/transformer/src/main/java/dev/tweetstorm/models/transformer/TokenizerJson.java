package dev.tweetstorm.models.transformer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A model's tokenizer as the transformers library sets it up: from its tokenizer.json, or else from the older files. */
final class TokenizerJson {
    static final String ADDED = "added_tokens.json";
    static final String SENTENCEPIECE = "sentencepiece.bpe.model";

    private static final List<String> BERT_SPECIAL = List.of("[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]");
    private static final List<String> ROBERTA_SPECIAL = List.of("<s>", "</s>", "<unk>", "<pad>", "<mask>");

    private TokenizerJson() {}

    static String of(Path folder, Config config, JsonNode settings) throws IOException {
        if (Bertweet.isIn(folder, config) || !Files.exists(folder.resolve(Subwords.FILE))) {
            return withSettings(from(folder, config, settings), settings).toString();
        }
        // XLM-R's tokenizer has no part that the settings change, and is large, so it is not parsed.
        return config.type().equals("xlm-roberta")
                ? Files.readString(folder.resolve(Subwords.FILE))
                : withSettings(Config.parse(config.origin(), folder.resolve(Subwords.FILE)), settings)
                        .toString();
    }

    /** Where tokenizer_config.json disagrees, it wins. */
    private static JsonNode withSettings(JsonNode tokenizer, JsonNode settings) {
        if (tokenizer.path("normalizer") instanceof ObjectNode bert
                && bert.path("type").asText().equals("BertNormalizer")) {
            override(bert, "lowercase", settings.path("do_lower_case"));
            override(bert, "strip_accents", settings.path("strip_accents"));
            override(bert, "handle_chinese_chars", settings.path("tokenize_chinese_chars"));
        }
        if (tokenizer.path("pre_tokenizer") instanceof ObjectNode bytes && bytes.has("add_prefix_space")) {
            override(bytes, "add_prefix_space", settings.path("add_prefix_space"));
        }
        return tokenizer;
    }

    private static void override(ObjectNode part, String field, JsonNode setting) {
        if (setting.isBoolean()) {
            part.set(field, setting);
        }
    }

    static JsonNode from(Path folder, Config config, JsonNode settings) throws IOException {
        ObjectNode tokenizer = Config.JSON.createObjectNode().put("version", "1.0");
        JsonNode ids = !config.isRoberta()
                ? wordPiece(folder, tokenizer)
                : Bertweet.isIn(folder, config)
                        ? Bertweet.describe(folder, tokenizer)
                        : config.type().equals("roberta")
                                ? bytePairs(folder, config, tokenizer)
                                : unigram(folder, tokenizer);
        List<String> special = config.isRoberta() ? ROBERTA_SPECIAL : BERT_SPECIAL;
        String kind = settings.path("tokenizer_class")
                .asText(config.json().path("tokenizer_class").asText("BertTokenizer"));
        if (!kind.matches("(Bert|DistilBert|Electra|MobileBert|Roberta|XLMRoberta|Bertweet)Tokenizer(Fast)?")
                || !special.subList(0, 3).stream().allMatch(ids::has)) {
            throw config.refusal("has no tokenizer.json, and none can be made from its vocabulary");
        }
        ObjectNode wrapper = tokenizer
                .putObject("post_processor")
                .put("type", config.isRoberta() ? "RobertaProcessing" : "BertProcessing");
        if (config.isRoberta()) {
            wrapper.put("trim_offsets", true).put("add_prefix_space", false);
        }
        wrapper.putArray("cls").add(special.get(0)).add(ids.get(special.get(0)));
        wrapper.putArray("sep").add(special.get(1)).add(ids.get(special.get(1)));
        ArrayNode added = tokenizer.putArray("added_tokens");
        special.stream().filter(ids::has).forEach(token -> add(added, token, ids.get(token), true));
        if (Files.exists(folder.resolve(ADDED))) {
            Config.parse(config.origin(), folder.resolve(ADDED))
                    .propertyStream()
                    .sorted(Comparator.comparing(token -> token.getValue().asInt()))
                    .forEach(token -> add(added, token.getKey(), token.getValue(), false));
        }
        return tokenizer;
    }

    // Each of these three returns the ids of tokens.

    private static JsonNode wordPiece(Path folder, ObjectNode tokenizer) throws IOException {
        Config.JSON.readerForUpdating(tokenizer).readValue("""
                {"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                                "lowercase": true, "strip_accents": null},
                 "pre_tokenizer": {"type": "BertPreTokenizer"},
                 "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                           "max_input_chars_per_word": 100}}""");
        ObjectNode ids = tokenizer.withObject("/model/vocab");
        List<String> pieces = Files.readAllLines(folder.resolve("vocab.txt"));
        IntStream.range(0, pieces.size()).forEach(id -> ids.put(pieces.get(id), id));
        return ids;
    }

    private static JsonNode bytePairs(Path folder, Config config, ObjectNode tokenizer) throws IOException {
        Config.JSON.readerForUpdating(tokenizer).readValue("""
                {"pre_tokenizer": {"type": "ByteLevel", "trim_offsets": true, "add_prefix_space": false},
                 "model": {"type": "BPE"}}""");
        JsonNode ids = Config.parse(config.origin(), folder.resolve("vocab.json"));
        tokenizer.withObject("/model").set("vocab", ids);
        Files.readAllLines(folder.resolve("merges.txt")).stream()
                .filter(line -> !line.isEmpty() && !line.startsWith("#version"))
                .forEach(tokenizer.withArray("/model/merges")::add);
        return ids;
    }

    /** The numbers of the fields are those of sentencepiece_model.proto. XLM-R has four special tokens in place of that file's first three. */
    private static JsonNode unigram(Path folder, ObjectNode tokenizer) throws IOException {
        Config.JSON.readerForUpdating(tokenizer).readValue("""
                {"normalizer": {"type": "Sequence", "normalizers": [
                   {"type": "Precompiled"},
                   {"type": "Strip", "strip_left": false, "strip_right": true},
                   {"type": "Replace", "content": "▁", "pattern": {"Regex": " {2,}"}}]},
                 "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
                 "model": {"type": "Unigram", "unk_id": 3,
                           "vocab": [["<s>", 0.0], ["<pad>", 0.0], ["</s>", 0.0], ["<unk>", 0.0]]}}""");
        UnknownFieldSet file = UnknownFieldSet.parseFrom(Files.readAllBytes(folder.resolve(SENTENCEPIECE)));
        ArrayNode vocabulary = tokenizer.withArray("/model/vocab");
        for (ByteString bytes :
                file.getField(1).getLengthDelimitedList().stream().skip(3).toList()) {
            UnknownFieldSet piece = UnknownFieldSet.parseFrom(bytes);
            vocabulary.addArray().add(bytesOf(piece, 1).toStringUtf8()).add((double) Float.intBitsToFloat(
                    piece.getField(2).getFixed32List().stream().findAny().orElse(0)));
        }
        vocabulary.addArray().add("<mask>").add(0f);
        ByteString charsMap = bytesOf(UnknownFieldSet.parseFrom(bytesOf(file, 3)), 2);
        tokenizer.withObject("/normalizer/normalizers/0").put("precompiled_charsmap", charsMap.toByteArray());
        return Config.JSON.valueToTree(
                Map.of("<s>", 0, "<pad>", 1, "</s>", 2, "<unk>", 3, "<mask>", vocabulary.size() - 1));
    }

    private static ByteString bytesOf(UnknownFieldSet message, int field) {
        return message.getField(field).getLengthDelimitedList().stream()
                .findAny()
                .orElse(ByteString.EMPTY);
    }

    private static void add(ArrayNode added, String token, JsonNode id, boolean special) {
        added.addObject()
                .put("content", token)
                .put("special", special)
                .put("normalized", !special)
                .put("single_word", false)
                .put("lstrip", token.equals("<mask>"))
                .put("rstrip", false)
                .set("id", id);
    }
}
