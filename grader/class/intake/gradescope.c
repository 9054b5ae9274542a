/* gradescope.c: reads submission_metadata.yml of Gradescope's export.
 *
 *     submission_301000111:
 *       :submitters:
 *       - :name: Ann Ames
 *         :sid: '1001'
 *         :email: ann@example.edu
 *       :created_at: 2031-03-04 21:07:55.000000000 Z */
#include <yaml.h>

#include "class/intake/owners.h"

static const char *text_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static yaml_node_t *member(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start;
         pair < map->data.mapping.pairs.top; pair++)
        if (strcmp(text_of(yaml_document_get_node(document, pair->key)), key) == 0)
            return yaml_document_get_node(document, pair->value);
    return NULL;
}

/* Students type their own SID, so the address comes first. An SID is never an LMS's inner number.
 */
static void take_submitter(ClassRun *run, yaml_document_t *document, const yaml_node_t *person,
                           const char *submission)
{
    const char *sid = text_of(member(document, person, ":sid")),
               *email = text_of(member(document, person, ":email"));
    const char *user = pool_slice(&run->pool, email, strcspn(email, "@"));
    Matches known = roster_by_login(&run->roster, email);
    if (!known.count)
        known = roster_by_other_login(&run->roster, sid,
                                      run->gradebook.lms == LMS_CANVAS ||
                                          run->gradebook.lms == LMS_MOODLE);
    if (!known.count)
        known = roster_by_login(&run->roster, user);
    if (known.count > 1 || !(*sid || *email))
        return;
    size_t student = known.count ? known.items[0]
                                 : roster_add(&run->roster, *sid ? sid : email,
                                              text_of(member(document, person, ":name")));
    roster_add_login(&run->roster, student, submission);
    if (!known.count)
        roster_add_login(&run->roster, student, email);
}

static void take_list(ClassRun *run, yaml_document_t *document, Lookup *times)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root || root->type != YAML_MAPPING_NODE)
        return;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *name = text_of(yaml_document_get_node(document, pair->key));
        const yaml_node_t *submission = yaml_document_get_node(document, pair->value);
        const yaml_node_t *people = member(document, submission, ":submitters");
        lookup_add(
            times, name,
            (size_t)policy_read_time(text_of(member(document, submission, ":created_at")), "UTC"));
        if (!people || people->type != YAML_SEQUENCE_NODE ||
            roster_by_login(&run->roster, name).count)
            continue;
        for (const yaml_node_item_t *item = people->data.sequence.items.start;
             item < people->data.sequence.items.top; item++)
            take_submitter(run, document, yaml_document_get_node(document, *item), name);
    }
}

void gradescope_read_list(ClassRun *run, const Batch *batch, Lookup *times)
{
    for (const Upload *upload = batch->files.items;
         upload < batch->files.items + batch->files.count; upload++) {
        const char *path = layout_relative(&batch->layout, upload);
        Text bytes = {0};
        Error ignored;
        yaml_parser_t parser;
        yaml_document_t document;
        if (!path || strcmp(path, GRADESCOPE_LIST) != 0 || !upload->other_digest ||
            !folder_read_aside(&run->folder, upload->other_digest, &bytes, &ignored) ||
            !yaml_parser_initialize(&parser))
            continue;
        yaml_parser_set_input_string(&parser, (const unsigned char *)text_string(&bytes),
                                     bytes.length);
        if (yaml_parser_load(&parser, &document)) {
            take_list(run, &document, times);
            yaml_document_delete(&document);
        } else {
            notices_add(&run->notices, NOTICE_REFUSED, NULL, "%s cannot be read (%s)", upload->path,
                        parser.problem);
        }
        yaml_parser_delete(&parser);
        text_free(&bytes);
    }
}
