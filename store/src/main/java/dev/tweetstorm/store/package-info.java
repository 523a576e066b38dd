/** The dataverse: its datasets, the SQL++ on them, and its migrations. */
@NullMarked
package dev.tweetstorm.store;

import org.jspecify.annotations.NullMarked;
