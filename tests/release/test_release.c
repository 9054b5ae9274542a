/* test_release.c: the student kit, the source archive and an installation, each away from here. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/shell.h"

/* Each test builds the project again, which says nothing new under the sanitizers. */
TestSuite(release, .disabled = TESTS_SANITIZED);

#define PACKAGE "cuda-memory-labs"
#define QUICK_MAKE "make -j2 CFLAGS=-O0 "

#define expect_success(...)                                                                \
    do {                                                                                   \
        ShellResult result = shell_run(__VA_ARGS__);                                       \
        cr_assert_eq(result.status, 0, "line %d: %s%s", __LINE__, result.out, result.err); \
    } while (0)

/* No file under the folder is a solution, a test submission or the notes, by name or by text. */
static void expect_no_secrets(const char *folder)
{
    ShellResult names =
        shell_run("cd %s && find . | grep -E 'solutions|tests|notes|\\.git(/|$)'", folder);
    cr_expect_str_empty(names.out);
    ShellResult copies = shell_run(
        "find solutions tests -name '*.cu' -exec sha256sum {} + | cut -c 1-64 >$SCRATCH/secrets; "
        "find %s -type f -exec sha256sum {} + | grep -Ff $SCRATCH/secrets; "
        "grep -rlE '^// Q[0-9]+: *[0-9]' %s --include='*.cu'; grep -rlF '[64][17]' %s",
        folder, folder, folder);
    cr_expect_str_empty(copies.out);
}

/* A PATH with the toolkit, the compilers, make and the basic commands of any Unix, and no more. */
static void make_bare_path(void)
{
    expect_success(
        "mkdir $SCRATCH/bin && for tool in make cc gcc g++ c++ as ld ar sh base64 cat cp "
        "cut env find grep ln mkdir mktemp od realpath rm sed sha256sum sort tr "
        "$(seq -f g++-%%g 7 30); do "
        "path=$(command -v $tool) && ln -s $path $SCRATCH/bin/; done; "
        "test -e $SCRATCH/bin/make");
}

#define IN_KIT                                                                   \
    "cd $SCRATCH/" PACKAGE " && export NVCC=\"${NVCC:-$(command -v nvcc)}\" && " \
    "PATH=$SCRATCH/bin && "

static void expect_clangd_to_read_the_kit(void)
{
    scratch_write(PACKAGE "/labs/lab2/try.cu",
                  "#include \"launch.h\"\n"
                  "__global__ void k(float *p) { extern __shared__ float s[]; __syncthreads();\n"
                  "    p[threadIdx.x] = __shfl_sync(~0u, s[min(1, 2)], 0) + threadIdx.w; }\n"
                  "cudaError_t f() { k<<<1, min(1, 2), 4>>>(0); return cudaGetLastError(); }\n");
    ShellResult errors = shell_run(
        "cd $SCRATCH/" PACKAGE " && test -e .vscode/tasks.json && make labcheck && "
        "clangd --check=labs/lab2/try.cu --check-lines=1 2>&1 | grep ^E | cut -d ' ' -f 2-8");
    cr_expect_str_eq(errors.out, "[no_member] Line 3: no member named 'w'\n");
}

/* Turns the kit into one of a course that has a salt and keeps its keys. */
static void expect_kit_without_keys_to_read_answers(void)
{
    scratch_write(PACKAGE "/labs/course.conf", "salt = spring\nkeys = staff\nspeed = off\n");
    expect_success("scripts/student-kit.sh $LABCHECK $SCRATCH/" PACKAGE "/labs/course.conf "
                   "$SCRATCH/keyless.tar.gz labs/lab1/resize.cu labs/lab1/*.c docs/*s.md");
    ShellResult packed = shell_run("tar -tzf $SCRATCH/keyless.tar.gz; "
                                   "tar -xzOf $SCRATCH/keyless.tar.gz --wildcards '*.cu'");
    expect_contains(packed.out, "questions.c");
    expect_lacks(packed.out, "keys.c");
    expect_contains(packed.out, "puts your question here.\n// Q4:");
    expect_contains(shell_run(IN_KIT "rm labs/*/keys.c build/labcheck && make submit LAB=1").err,
                    "STUDENT = your-id");
    scratch_write(PACKAGE "/local.mk", "STUDENT = AB123 # mine\r\n");
    ShellResult run = shell_run(IN_KIT "make submit LAB=1");
    expect_contains(run.out, "4 of 4 read: Q1 as 2, Q2 as 32");
    expect_contains(run.out, "Score: 75 / 75, and 10 points for answers are pending");
    expect_contains(run.out, "now holds the questions of ab123");
}

Test(release, a_kit_holds_its_labs_alone_and_works_with_only_a_toolkit)
{
    expect_success("make student-kit LABS='1 2' KIT=$SCRATCH/kit.tar.gz");
    expect_success("tar -C $SCRATCH -xzf $SCRATCH/kit.tar.gz");
    expect_no_secrets("$SCRATCH/" PACKAGE);
    cr_expect_str_eq(shell_run("cd $SCRATCH/" PACKAGE " && ls -d handouts/* labs/*/").out,
                     "handouts/getting-started.pdf\nhandouts/lab1.pdf\nhandouts/lab2.pdf\n"
                     "handouts/speed.pdf\nlabs/cards/\nlabs/lab1/\nlabs/lab2/\n");

    ShellResult links =
        shell_run("cd $SCRATCH/" PACKAGE " && grep -ohE '\\]\\([a-z/-]+\\.md' README.md docs/* | "
                  "sed 's|.*[(/]|docs/|' | xargs ls");
    cr_expect_eq(links.status, 0, "%s", links.err);
    expect_contains(links.out, "docs/run.md");

    make_bare_path();
    ShellResult run = shell_run(IN_KIT QUICK_MAKE "lab1 DEVICE=sim");
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_contains(run.out, "Score: 0 / 85");
    expect_lacks(run.err, "not found");
    cr_expect_str_empty(shell_run("readelf -d $SCRATCH/" PACKAGE "/build/labcheck | grep NEEDED | "
                                  "grep -vE 'lib(c|m|dl|pthread)\\.so|ld-linux'")
                            .out);

    expect_success("cd $SCRATCH/" PACKAGE
                   " && git init -q . && git add . && grep -q grade-push.sh .github/workflows/* && "
                   "git -c user.name=S -c user.email=s@example.edu commit -qm start && ! git "
                   "ls-files | grep ^build/");
    expect_success("cp solutions/lab1/resize.cu $SCRATCH/" PACKAGE "/labs/lab1/");
    run = shell_run("cd $SCRATCH/" PACKAGE " && git -c user.name=S -c user.email=s@example.edu "
                    "commit -qam work && sh scripts/grade-push.sh HEAD~");
    cr_expect_eq(run.status, 0, "%s", run.err);
    expect_contains(run.out, "Score: 85 / 85");
    expect_lacks(run.out, "lab2");
    run = shell_run(IN_KIT "make status");
    expect_contains(run.out, "[####################]    85 / 85, and 15 for speed\nlab2 ");
    expect_contains(run.out, "Next: The launch asks for too much shared memory");
    expect_clangd_to_read_the_kit();
    run = shell_run(IN_KIT "make submit LAB=1");
    expect_contains(run.out, "Score: 85 / 85");
    expect_contains(run.out, "Upload this one file, named resize.cu");
    expect_kit_without_keys_to_read_answers();
    scratch_write(PACKAGE "/labs/lab1/resize.cu", "oops");
    run = shell_run(IN_KIT "make submit LAB=1");
    cr_expect_neq(run.status, 0);
    expect_contains(run.out, "Do not upload it yet");
}

Test(release, a_solved_starter_stays_out_of_a_kit)
{
    expect_success("mkdir -p $SCRATCH/labs/lab1 && "
                   "cp solutions/lab1/resize.cu labs/lab1/resize.h $SCRATCH/labs/lab1");
    ShellResult run =
        shell_run("root=$PWD; cd $SCRATCH; \"$root/scripts/student-kit.sh\" $LABCHECK "
                  "\"$root/labs/course.conf\" kit.tar.gz labs/lab1/resize.cu");
    cr_expect_eq(run.status, 1);
    expect_contains(run.err, "not the starter");
    cr_expect_neq(shell_run("test -e $SCRATCH/kit.tar.gz").status, 0);
}

/* The programs under $SCRATCH/usr grade a file and a class, from a folder of their own. */
static void expect_working_installation(void)
{
    expect_no_secrets("$SCRATCH/usr");
    expect_success("mkdir -p $SCRATCH/course/in/s1 && "
                   "cp solutions/lab2/launch.cu $SCRATCH/course/in/s1");
#define INSTALLED "PATH=$SCRATCH/usr/bin:$PATH; cd $SCRATCH/course; "
    expect_contains(shell_run(INSTALLED "cd in/s1; labcheck lab2").out, "Score: 100 / 100");
    expect_success(INSTALLED "labgrade lab2 in --out graded");
    expect_contains(contents_of(scratch_path("course/graded/scores.csv")), ",graded,100,");
    ShellResult run =
        shell_run(INSTALLED "for program in labcheck labgrade; do $program --version; "
                            "$program --help; cat ../usr/share/man/man1/$program.1; done");
    const char *parts[] = {"labcheck 1.",     "labgrade 1.",    "Usage: labcheck",
                           "Usage: labgrade", ".TH LABCHECK 1", ".TH LABGRADE 1"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        expect_contains(run.out, parts[i]);
}

/* Of the files here that git would take, committed or not. */
static void clone_to(const char *folder)
{
    expect_success("export GIT_DIR=$SCRATCH/origin.git GIT_WORK_TREE=. && git init -q && "
                   "git add -A && git -c user.name=Test -c user.email=test@example.invalid "
                   "commit -qm 'The tree under test'");
    expect_success("git clone -q file://$SCRATCH/origin.git $SCRATCH/%s", folder);
}

Test(release, a_clone_installs_and_packs_all_of_itself)
{
    clone_to("clone");
    expect_success("cd $SCRATCH/clone && make dist && git ls-files >../tracked && "
                   "tar -tzf build/" PACKAGE "-*.tar.gz | sed 's|^[^/]*/||' >../packed");
    cr_expect_str_empty(shell_run("grep -vxFf $SCRATCH/packed $SCRATCH/tracked").out);
    expect_success("cd $SCRATCH/clone && " QUICK_MAKE "install PREFIX=$SCRATCH/usr");
    expect_success("rm -rf $SCRATCH/clone");
    expect_working_installation();
}

#define IN_SOURCE "cd $SCRATCH/source && "

static void expect_new_lab_to_work(void)
{
    expect_contains(shell_run(IN_SOURCE "make new-lab NAME='a b;c'").err, "small letters");
    expect_contains(shell_run(IN_SOURCE "make new-lab NAME=halo").err, "lab3/halo.h exists");
    expect_contains(shell_run(IN_SOURCE "make new-lab NAME=lab3").err, "labs/lab3 exists");
    expect_contains(shell_run(IN_SOURCE "make new-lab NAME=math").err, "math.h is the name");
    expect_contains(shell_run(IN_SOURCE "mkdir labs/lab19 && make new-lab NAME=scan").out,
                    "labs/lab20/scan.cu");
    scratch_write("turing.conf", "architecture = sm_75\n");
    ShellResult run =
        shell_run(IN_SOURCE "cp solutions/lab20/scan.cu tests/mistakes/lab20/ && " QUICK_MAKE
                            "check-lab LAB=20 COURSE=$SCRATCH/turing.conf");
    cr_expect_neq(run.status, 0);
    expect_contains(run.out, "lab20 on sm_75\nok ");
    expect_contains(run.out,
                    "ok     0.00  labs/lab20/scan.cu\nok   100.00  solutions/lab20/scan.cu\nok ");
    expect_contains(run.out, "FAIL 100.00  tests/mistakes/lab20/scan.cu");
    expect_contains(run.out, "it loses no points.\nThe lab is not ready.");
}

Test(release, the_archive_installs_takes_new_labs_and_uninstalls)
{
    expect_success("make dist DIST=$SCRATCH/source.tar.gz && mkdir $SCRATCH/source && "
                   "tar -C $SCRATCH/source --strip-components=1 -xzf $SCRATCH/source.tar.gz");
#define STAGED " DESTDIR=$SCRATCH PREFIX=/usr"
    expect_success(IN_SOURCE QUICK_MAKE "install dist" STAGED);
    expect_success("cd $SCRATCH; tar -tzf source.tar.gz >first && "
                   "tar -tzf source/build/" PACKAGE "-*.tar.gz | cmp - first");
    expect_success("mv $SCRATCH/source $SCRATCH/away");
    expect_working_installation();
    expect_success("mv $SCRATCH/away $SCRATCH/source");

    const char *settings = "usr/share/" PACKAGE "/labs/course.conf";
    scratch_write(settings, "speed = off\n");
    expect_success(IN_SOURCE "make install uninstall" STAGED);
    cr_expect_str_eq(shell_run("cd $SCRATCH; find usr ! -type d").out,
                     "usr/share/" PACKAGE "/labs/course.conf\n");
    cr_expect_str_eq(contents_of(scratch_path(settings)), "speed = off\n");

    ShellResult run =
        shell_run(IN_SOURCE "cp -r tests/lab/doubling labs/ && " QUICK_MAKE "doubling");
    expect_contains(run.out, "Score: 100 / 100");
    expect_new_lab_to_work();
}
