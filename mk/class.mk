# labgrade, which grades a class. Only these targets need its libraries.

LABGRADE := $(BUILD)/labgrade
CLASS := $(BUILD)/class.a
CLASS_SOURCES := $(wildcard grader/class/*.c grader/class/*/*.c)
CLASS_LIBRARIES := -larchive -ljansson -lcsv -lutf8proc -lnettle -lgit2 -lyaml
CLASS_HEADERS := archive.h jansson.h csv.h utf8proc.h nettle/sha2.h git2.h yaml.h

.PHONY: labgrade class-libraries grade term exam demo-class bench-class
labgrade: $(LABGRADE) labcheck ## Build labgrade, which grades a class
	@:

$(LABGRADE): $(call objects,$(wildcard grader/cli/labgrade/*.c)) $(CLASS) $(CORE)
	$(QUIET)$(LINK) -o $@ $^ $(CLASS_LIBRARIES) $(SYSTEM_LIBRARIES)

$(CLASS): $(call objects,$(CLASS_SOURCES) $(BUILD)/known_shapes.c)
	$(QUIET)rm -f $@ && $(AR) qcs $@ $^

SHAPE_FILES = $(foreach lab,$(LAB_NAMES),$(wildcard $(patsubst %.h,%.cu,$(wildcard labs/$(lab)/*.h))) \
    $(wildcard solutions/$(lab)/*.cu solutions/$(lab)/steps/*.cu))
$(BUILD)/known_shapes.c: $(BUILD)/shapes $(SHAPE_FILES)
	$(QUIET)$< $(SHAPE_FILES) >$@.part && mv $@.part $@

$(BUILD)/shapes: $(call objects,scripts/shapes.c grader/class/scoring/likeness.c) $(CORE)
	$(QUIET)$(LINK) -o $@ $^ $(SYSTEM_LIBRARIES)

$(call objects,$(wildcard grader/class/*/*.c)): | class-libraries
class-libraries:
	@$(CC) $(CPPFLAGS) $(CLASS_HEADERS:%=-include %) -E -x c /dev/null >/dev/null 2>&1 || { \
	    echo "labgrade needs more libraries. Run 'make setup labgrade', or install:" \
	    $$(cat scripts/packages/class.txt) >&2; exit 1; }

switched_on = $(filter-out 0 no off,$(call given,$(1)))
# Grades lie outside build/, which `make clean` removes. SBATCH holds several options, so the shell
# splits it.
CLASS_FLAGS = $(call flag,--gradebook,GRADEBOOK) $(call flag,--column,COLUMN) $(call flag,--course,COURSE) \
    $(call flag,--written,WRITTEN) $(call flag,--seed,SEED) $(call flag,--pending,PENDING) \
    $(call flag,--device,DEVICE) $(call flag,--only,ONLY) $(call flag,--jobs,JOBS) \
    $(call flag,--release,RELEASE) \
    $(if $(call switched_on,SHOW_SEED),--show-seed) $(if $(call switched_on,FORGET),--forget) \
    $(if $(call switched_on,SLURM)$(call given,SBATCH), \
        --slurm -- $(if $(call given,SBATCH),$(SBATCH)))

grade: labgrade ## Grade a class (LAB=3 SUBMISSIONS=download.zip GRADEBOOK=export.csv)
	@$(LABGRADE) $(CHOSEN_LAB) $(call flag,,SUBMISSIONS) \
	    $(or $(call flag,--out,OUT),--out grades/$(CHOSEN_LAB)) $(CLASS_FLAGS)

term: labgrade ## Join the labs in grades/ into one table and one upload (GRADEBOOK=export.csv)
	@$(LABGRADE) term $(or $(call flag,,GRADES),grades) \
	    $(or $(call flag,--out,OUT),--out grades/term) $(CLASS_FLAGS)

exam: labgrade ## Print an exam paper for each student, and a key (ROSTER=export.csv, TOPICS=1,3,5)
	@$(LABGRADE) exam $(or $(call flag,,ROSTER),$(call flag,,GRADEBOOK)) \
	    $(or $(call flag,--out,OUT),--out grades/exam) $(call flag,--topics,TOPICS) \
	    $(call flag,--level,LEVEL) $(call flag,--title,TITLE) $(call flag,--course,COURSE)

demo-class: labgrade ## Grade a made-up class, from a Canvas download to the upload file
	@scripts/demo-class.sh $(LABGRADE) build/demo-class

BENCHES += bench-class
CLASS_SIZE ?= 12
bench-class: labgrade
	@bench/class.sh $(BUILD) $(CLASS_SIZE)

$(BUILD)/test-class: $(CLASS) | $(LABGRADE)
$(BUILD)/test-class: TEST_LIBRARIES := $(CLASS_LIBRARIES)
suite-class: fake-cuda
suite-drill: labgrade
