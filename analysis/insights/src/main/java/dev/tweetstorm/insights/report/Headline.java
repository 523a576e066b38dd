package dev.tweetstorm.insights.report;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * The sentences with which a report opens.
 *
 * @param subject the topic whose days are ranked
 */
record Headline(List<String> sentences, String subject, Optional<LocalDate> worstDay) {}
