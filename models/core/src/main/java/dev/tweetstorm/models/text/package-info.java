/** Our own tokenizers and vocabularies, which the LSTM and n-gram families share. */
@NullMarked
package dev.tweetstorm.models.text;

import org.jspecify.annotations.NullMarked;
