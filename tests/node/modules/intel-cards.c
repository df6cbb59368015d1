/* Puts two of Intel's cards into /sys/class/drm, with their nodes in /dev/dri. It cannot be unloaded. */
#include <linux/device.h>
#include <linux/fs.h>
#include <linux/module.h>

enum { CARDS = 2, DRM_MAJOR = 226, FIRST_RENDER_MINOR = 128 };

static DEVICE_STRING_ATTR_RO(vendor, 0444, "0x8086");
static const struct file_operations operations = {.owner = THIS_MODULE};

static char *node_path(const struct device *node, umode_t *mode)
{
    return kasprintf(GFP_KERNEL, "dri/%s", dev_name(node));
}

static const struct class drm = {.name = "drm", .devnode = node_path};

static int add_node(struct device *card, const char *prefix, int minor)
{
    return PTR_ERR_OR_ZERO(device_create(&drm, card, MKDEV(DRM_MAJOR, minor), NULL, "%s%d", prefix, minor));
}

static int add_card(int number)
{
    char address[16];
    snprintf(address, sizeof address, "0000:%02x:00.0", number + 3);
    struct device *card = root_device_register(address);
    if (IS_ERR(card))
        return PTR_ERR(card);
    return device_create_file(card, &dev_attr_vendor.attr)
               ?: add_node(card, "card", number) ?: add_node(card, "renderD", FIRST_RENDER_MINOR + number);
}

static int __init add_cards(void)
{
    int error = register_chrdev(DRM_MAJOR, "drm", &operations) ?: class_register(&drm);
    for (int number = 0; number < CARDS && !error; number++)
        error = add_card(number);
    return error;
}
module_init(add_cards);

MODULE_DESCRIPTION("A stand-in for two of Intel's GPUs");
MODULE_LICENSE("Dual MIT/GPL");
