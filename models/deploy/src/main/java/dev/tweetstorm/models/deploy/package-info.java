/** Hot swap and shadow scoring. A command puts model files and a plan in a registry; each worker follows the plan, and reports there. */
@NullMarked
package dev.tweetstorm.models.deploy;

import org.jspecify.annotations.NullMarked;
