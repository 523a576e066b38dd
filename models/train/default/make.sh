#!/bin/sh
# Trains the default model in the current folder: make.sh DATA, where that folder holds the public data that docs/models.md names.
# It needs Python with torch, transformers and wordfreq. Run it again to resume.
set -eu
here=$(dirname "$0")
python3 "$here/split.py" "$1"
[ -f teacher/README.md ] || python3 "$here/teacher.py" semeval-early.csv teacher
[ -f vectors.txt ] || python3 "$here/vectors.py" vectors.txt "$1/umsab-train.csv.gz" semeval-early.csv posts.csv
[ -f first.safetensors ] || TWEETSTORM_JAVA_OPTS=-Xmx3g "$here/../../../tweetstorm" train "$1/sentiment140-train.csv.gz" semeval-early.csv "$1/umsab-train.csv.gz" \
  posts.csv parts.csv --teacher teacher --int8 --vectors vectors.txt --epochs 2 --hold-out 0 \
  --languages ar,de,en,es,fr,hi,it,pt --out first.safetensors

# The phrases, and the network for targets.
[ -f target-teacher.pt ] || python3 "$here/target_teacher.py" "$1" target-teacher.pt
python3 "$here/target_labels.py" "$1" target-teacher.pt target-labels.jsonl
python3 "$here/refine.py" "$1" first.safetensors target-labels.jsonl default.safetensors

# The table that finds languages.
mvn -q dependency:copy -Dartifact=com.optimaize.languagedetector:language-detector:0.6 -DoutputDirectory=.
java -cp "$here/../../../cli/target/tweetstorm.jar" dev.tweetstorm.models.train.language.LanguageTraining languages.bin \
  language-detector-0.6.jar "$1/umsab-train.csv.gz" semeval-early.csv posts.csv
